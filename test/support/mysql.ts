import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort, startProcess } from './server-process.ts';

const password = 'test-only-mysql-password';

/** A new MySQL server on a loopback port. Its URL signs in as root, to an empty database. */
export async function startMysql(): Promise<{ url: string; stop(): Promise<void> }> {
  const folder = await mkdtemp(join(tmpdir(), 'countersign-mysql-'));
  const setup = join(folder, 'setup.sql');
  await writeFile(setup, `create database app;\nalter user root@localhost identified by '${password}';\n`);
  const settings = [
    '--no-defaults',
    `--user=${userInfo().username}`,
    `--datadir=${join(folder, 'data')}`,
    // The data is thrown away, and all this makes the start several times faster.
    ...['--skip-log-bin', '--performance-schema=OFF', '--innodb-doublewrite=OFF'],
    ...['--innodb-flush-method=nosync', '--innodb-redo-log-capacity=8M', '--innodb-use-native-aio=OFF'],
  ];
  await promisify(execFile)('mysqld', [...settings, '--initialize-insecure']);

  const port = await freePort();
  const listening = [`--port=${port}`, '--bind-address=127.0.0.1', `--socket=${join(folder, 'socket')}`];
  const stop = await startProcess(
    ['mysqld', ...settings, ...listening, '--mysqlx=OFF', '--secure-file-priv=', `--init-file=${setup}`],
    /ready for connections/,
    'SIGKILL',
  );

  return {
    url: `mysql://root:${password}@127.0.0.1:${port}/app?allowPublicKeyRetrieval=true`,
    async stop() {
      await stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
