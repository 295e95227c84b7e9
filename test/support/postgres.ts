import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort, startProcess } from './server-process.ts';

export interface PostgresServer {
  /** Signs in as the superuser, with a password. */
  url: string;
  stop(): Promise<void>;
  /** Drops every connection and comes back on the same port with the same data. */
  restart(): Promise<void>;
}

const password = 'test-only-pg-password';

// PostgreSQL refuses to run as root, and a real other user may not be able to read the checkout. In a user
// namespace it sees another id while files are still reached as their owner.
const unprivileged = process.getuid?.() === 0 ? ['unshare', '--map-user=65534', '--map-group=65534'] : [];

/** A new PostgreSQL cluster on a loopback port, in a temporary folder. */
export async function startPostgres(): Promise<PostgresServer> {
  const folder = await mkdtemp(join(tmpdir(), 'countersign-postgres-'));
  const data = join(folder, 'data');
  const passwordFile = join(folder, 'password');
  await writeFile(passwordFile, password);
  const [program, ...args] = [
    ...unprivileged,
    'initdb',
    `--pgdata=${data}`,
    `--pwfile=${passwordFile}`,
    ...['--username=postgres', '--auth=scram-sha-256', '--encoding=UTF8', '--no-locale', '--no-sync'],
  ];
  await promisify(execFile)(program, args);

  const port = await freePort();
  const settings = [`--port=${port}`, '--listen_addresses=127.0.0.1', '--unix_socket_directories='];
  const start = () =>
    startProcess([...unprivileged, 'postgres', '-D', data, ...settings], /ready to accept conn/, 'SIGINT');
  let stop = await start();

  return {
    url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
    async stop() {
      await stop();
      await rm(folder, { recursive: true, force: true });
    },
    async restart() {
      await stop();
      stop = await start();
    },
  };
}
