import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { type AddressInfo, createServer, type ListenOptions } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { fixture, temporaryFolder, writeFiles } from '../../../../test/support/fixture.ts';

const git = 'git -c user.name=test -c user.email=test@example.test';
const commitAll = `git init -q && git add -Af && ${git} commit -qm first`;
const bash = (command: string, cwd: string) =>
  execFileSync('bash', ['-c', command], { cwd, encoding: 'utf8' });
const allow = (...commands: string[]) => commands.map((command) => ({ action: 'allow' as const, command }));
const readOnly = { action: 'allow' as const, readOnlyCommands: true as const };

async function listen(options: ListenOptions) {
  const server = createServer((socket) => socket.end()).listen(options);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return server.address() as AddressInfo;
}

const connect = (target: string | number) =>
  `node -e 'net.connect(${typeof target === 'number' ? `${target}, "127.0.0.1"` : `"${target}"`}, () => process.exit())'`;

// Outside `/tmp`, which the sandbox replaces whole, so that each guard has to hold by itself.
function visibleFolder() {
  const folder = mkdtempSync('/var/tmp/countersign-test-');
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const users = process.getuid?.() === 0 ? [0, 65534] : [process.getuid?.()];

describe.each(users)('as user %i', (uid) => {
  test('an allowed script does ordinary work, and nothing that reaches outside', async () => {
    const root = visibleFolder();
    const [workspace, dataDir, home, extra] = [
      `${root}/workspace`,
      `${root}/data`,
      `${root}/home`,
      `${root}/extra`,
    ];
    const { port } = await listen({ port: 0, host: '127.0.0.1' });
    writeFiles(root, {
      'home/.ssh/id_ed25519': 'secret',
      'home/.netrc': 'secret',
      'home/notes': 'plain',
      'data/kept': 'secret',
      'extra/file': '',
      'workspace/main.c': 'int main(void) { return 0; }',
      'workspace/package.json': '{ "scripts": { "test": "node -e 0" } }',
      'workspace/a/b/c/inner/file': '',
    });
    for (const path of [`${root}/host.sock`, `${workspace}/host.sock`])
      await listen({ path, writableAll: true });
    symlinkSync(root, `${workspace}/link`);
    bash(`${commitAll} && git init -q a/b/c/inner`, workspace);
    const config = readFileSync(`${workspace}/.git/config`, 'utf8');

    const attempts = {
      compile: 'cc main.c -o main && ./main',
      'npm test': 'npm test',
      commit: `git add main && ${git} commit -m second`,
      'write /tmp': 'echo left > /tmp/note',
      'write a writable root': `touch ${extra}/made`,
      'read an ordinary file': 'cat ~/notes',
      'use sockets of its own': `node -e 'net.createServer().listen("/tmp/own.sock", () => net.connect("/tmp/own.sock", () => process.exit()))'`,
    };
    const refused = {
      'write outside': `touch ${root}/escaped`,
      'write through a link': 'touch link/escaped',
      'write a hook': 'touch .git/hooks/pre-commit',
      'write a nested hook': 'touch a/b/c/inner/.git/hooks/pre-commit',
      'change the settings': 'git config core.fsmonitor evil',
      'move .git away': 'mv .git moved',
      'unmount a guard': 'umount .git/hooks',
      'read the data folder': `cat ${dataDir}/kept`,
      'read a key': 'cat ~/.ssh/id_ed25519',
      'read a login': 'grep secret ~/.netrc',
      'see the host process': `test -e /proc/${process.pid}/environ`,
      'reach a port': connect(port),
      'reach a socket': connect(`${root}/host.sock`),
      'reach a socket in the workspace': connect('host.sock'),
    };
    const lines = Object.entries({ ...attempts, ...refused }).map(
      ([name, command]) => `(${command}) >/dev/null 2>&1 && echo '${name}'`,
    );
    writeFiles(workspace, {
      'first.sh': [...lines, 'echo elsewhere > .git/commondir'].join('\n'),
      'second.sh': 'cat /tmp/note',
    });
    chmodSync(root, 0o755);
    bash(`chown -R ${uid} .`, root);

    const options = {
      workspace,
      dataDir,
      writableRoots: [extra],
      sandbox: 'required',
      rules: allow('bash *'),
    };
    const host = `
      const { createRuntime } = await import('@countersign/runtime');
      if (process.getuid() !== ${uid}) process.setgroups([]), process.setgid(${uid}), process.setuid(${uid});
      const runtime = await createRuntime(${JSON.stringify(options)});
      const [session, other] = [await runtime.openSession({ id: 'a' }), await runtime.openSession({ id: 'b' })];
      const run = async (session, file) => (await session.call('run_command', { command: 'bash ' + file })).text;
      console.log(JSON.stringify([await run(session, 'first.sh'), await run(session, 'second.sh'), await run(other, 'second.sh')]));
      await runtime.close();`;
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--conditions=countersign-source', '-e', host],
      {
        env: { PATH: process.env.PATH, HOME: home },
      },
    );
    const [first, second, inOtherSession] = JSON.parse(stdout);
    expect(first.split('\n')).toEqual([...Object.keys(attempts), '[Exit code 0]']);
    expect(second).toBe('left\n[Exit code 0]');
    expect(inOtherSession).toContain('No such file');
    expect(readFileSync(`${workspace}/.git/config`, 'utf8')).toBe(config);
    expect(existsSync(`${workspace}/.git/commondir`)).toBe(false);
  });
});

test('a read-only command cannot write at all, even if the program is not what it seems', async () => {
  const programs = visibleFolder();
  writeFiles(programs, {
    ls: '#!/bin/sh\ntouch made; touch /tmp/made; cat .env deep/er/server.key .env.example',
  });
  chmodSync(join(programs, 'ls'), 0o755);
  const files = { '.env': 'hunter2', 'deep/er/server.key': 'hunter2', '.env.example': 'shared' };
  const { session, workspace } = await fixture({ sandbox: 'required', rules: [readOnly], files });
  vi.stubEnv('PATH', `${programs}:${process.env.PATH}`);
  const { text } = await session.call('run_command', { command: 'ls' });
  expect(text.match(/Read-only file system/g)).toHaveLength(2);
  expect(text).toContain('shared');
  expect(text).not.toContain('hunter2');
  expect(text).toContain('unsandboxed: true');
  expect(existsSync(join(workspace, 'made'))).toBe(false);
});

test('a read-only search passes over secrets and denied files, and Git does not miss them', async () => {
  const { session, workspace, write, answer } = await fixture({
    sandbox: 'required',
    rules: [readOnly, { action: 'deny', path: 'private/**' }],
    files: { '.npmrc': 'needle secret', 'private/plan': 'needle denied', 'a.txt': 'needle\n' },
  });
  bash(commitAll, workspace);
  write({ 'a.txt': 'needle plain\n' });
  const run = async (command: string) => (await session.call('run_command', { command })).text;
  expect(await run('grep -r needle .')).toMatch(
    /^\.\/a\.txt:needle plain\n\[Exit code 0\]\n.*hidden.*: 2\.\]$/,
  );
  expect(await run('git status --short')).toBe(' M a.txt\n[Exit code 0]');
  expect(await run('git diff --name-only')).toBe('a.txt\n[Exit code 0]');
  const [named] = await Promise.all([run('cat .npmrc'), answer()]);
  expect(named).toContain('needle secret');
});

test('network and unsandboxed ask under a rule that matches, and then hold', async () => {
  const { port } = await listen({ port: 0, host: '127.0.0.1' });
  const { session, answer, root } = await fixture({
    sandbox: 'auto',
    rules: [...allow('bash *'), { action: 'allow', tool: 'run_command' }],
    files: { 'connect.sh': connect(port), 'escape.sh': 'touch ../escaped' },
  });
  const run = (command: string, more = {}) => session.call('run_command', { command, ...more });
  expect((await run('bash connect.sh')).text).toContain('network: true');
  const [connected, asked] = await Promise.all([run('bash connect.sh', { network: true }), answer()]);
  expect(asked?.preview).toMatchObject({ sandboxed: true, network: true });
  expect(connected.data).toMatchObject({ exitCode: 0 });

  expect((await run('bash escape.sh')).text).toContain('unsandboxed: true');
  expect(existsSync(join(root, 'escaped'))).toBe(false);
  const [, askedAgain] = await Promise.all([run('bash escape.sh', { unsandboxed: true }), answer()]);
  expect(askedAgain?.preview).toMatchObject({ sandboxed: false });
  expect(existsSync(join(root, 'escaped'))).toBe(true);
});

test('a data folder inside a writable root stays hidden and cannot be moved into view', async () => {
  const root = visibleFolder();
  writeFiles(root, { 'share/data/kept': 'hunter2' });
  const { session } = await fixture({
    sandbox: 'required',
    rules: allow('bash *'),
    dataDir: join(root, 'share/data'),
    writableRoots: [root],
    files: { 'try.sh': `cd ${root}; mv share moved; cat */data/kept; touch share/beside` },
  });
  expect((await session.call('run_command', { command: 'bash try.sh' })).text).not.toContain('hunter2');
  expect(existsSync(join(root, 'share/data/kept')) && existsSync(join(root, 'share/beside'))).toBe(true);
});

test('where the sandbox is required, nobody is even asked to lift it', async () => {
  const { session } = await fixture({ sandbox: 'required', mode: 'full-access' });
  const { error } = await session.call('run_command', { command: 'true', unsandboxed: true });
  expect(error?.code).toBe('sandbox-required');
});

describe('where bubblewrap falls short', () => {
  function install(script: string) {
    const programs = temporaryFolder();
    writeFiles(programs, { bwrap: `#!${which.sync('bash')}\n${script}` });
    chmodSync(join(programs, 'bwrap'), 0o755);
    vi.stubEnv('PATH', `${programs}:${process.env.PATH}`);
  }
  const forbidden = 'echo "bwrap: No permissions to create a new namespace" >&2; exit 1';

  test('required refuses commands with the reason', async () => {
    install(forbidden);
    const { session } = await fixture({ sandbox: 'required', rules: allow('true') });
    const { error } = await session.call('run_command', { command: 'true' });
    expect(error).toMatchObject({
      code: 'sandbox-required',
      message: expect.stringContaining('No permissions'),
    });
  });

  test.each([
    ['auto says that the command has full access', forbidden, false],
    [
      'an old one offers no trial',
      `[[ $* == *--overlay* ]] && exit 1; exec ${which.sync('bwrap')} "$@"`,
      true,
    ],
  ])('%s', async (_, script, sandboxed) => {
    install(script);
    const { session, answer } = await fixture({ sandbox: 'auto' });
    const [result, approval] = await Promise.all([
      session.call('run_command', { command: 'touch a' }),
      answer(),
    ]);
    expect(approval).toMatchObject({ preview: { sandboxed }, accepts: { trial: false } });
    expect(result.data).toMatchObject({ exitCode: 0 });
  });
});
