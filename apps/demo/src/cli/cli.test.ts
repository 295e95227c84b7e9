import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, it, onTestFinished } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { connect } from '../../../../test/support/socket.ts';

const main = ['--conditions=countersign-source', join(import.meta.dirname, 'main.ts')];

async function setUp(options = {}) {
  const made = await fixture(options);
  const command = (args: string[]) => [...main, ...args, '--data-dir', made.dataDir];
  const run = (...args: string[]) =>
    new Promise((resolve) => {
      execFile(process.execPath, command(args), { cwd: made.workspace }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  return { ...made, command, run };
}

describe('check', () => {
  it('judges by the file, the saved rules and the flags, and records nothing', async () => {
    const { run, runtime, session, write } = await setUp();
    write({
      '../config.jsonc':
        '{ "rules": [{ "action": "deny", "command": "git push *" }], /* short */ "mode": "full-access" }',
    });
    await session.grant([{ action: 'allow', command: 'npm test *' }], 'workspace');
    const [delegated, saved, denied, flagged] = await Promise.all([
      run('check', 'delegate_subagent', '{"agent":"general","task":"Fix it"}'),
      run('check', 'npm test -- --run'),
      run('check', 'cd . && git push', '--config', '../config.jsonc'),
      run(
        'check',
        'write_file',
        '{"path":"f","content":""}',
        '--config',
        '../config.jsonc',
        '--mode',
        'default',
        '--json',
      ),
    ]);
    expect([delegated.code, delegated.stdout.split('\n')[0]]).toEqual([2, 'ask: Delegate to general']);
    expect(saved).toMatchObject({ code: 0, stdout: expect.stringMatching(/^allow: .*rule \(workspace\)/s) });
    expect(denied).toMatchObject({ code: 3, stdout: expect.stringContaining('"git push *"') });
    expect([flagged.code, JSON.parse(flagged.stdout).summary]).toEqual([2, 'Create f']);
    expect([(await runtime.listSessions()).length, (await runtime.audit.list()).rows.length]).toEqual([1, 1]);
  });

  it('names the cause of bad input', async () => {
    const { run, write } = await setUp();
    write({ '../config.jsonc': '{\n"mdoe": "plan" }' });
    const results = await Promise.all([
      run('check', 'ls', '--config', '../config.jsonc'),
      run('check', 'git', 'status'),
      run('--mode', 'yolo'),
    ]);
    expect(results).toMatchObject(
      [/line 2: mdoe/, /put all of it in quotes/, /full-access/].map((cause) => ({
        code: 1,
        stdout: '',
        stderr: expect.stringMatching(cause),
      })),
    );
  });
});

it('audit prints, filters, exports and verifies', async () => {
  const { run, session, dataDir } = await setUp({ unattended: true, files: { f: '' } });
  await session.call('read_file', { path: 'f' });
  await session.call('write_file', { path: '\u001b[2Jcleared', content: '' });
  const days = (await session.audit()).rows.map(({ time }) => new Date(time).toJSON().slice(0, 10));
  const [text, csv, intact, noSuchDay] = await Promise.all([
    run('audit', '--since', days[1], '--until', days[0]),
    run('audit', '--format', 'csv', '--verdict', 'deny'),
    run('audit', '--verify'),
    run('audit', '--since', '2027-02-31'),
  ]);
  expect(noSuchDay.stderr).toContain('Expected an ISO date');
  expect(text.stdout).toMatch(/^ +2 .*deny +Create \\u\{1b\}\[2Jcleared.*\n +1 .*allow +Read f/);
  expect(csv.stdout.trim().split('\n')).toEqual([
    expect.stringContaining('"seq"'),
    expect.stringContaining('"write_file"'),
  ]);
  expect(intact).toMatchObject({ code: 0, stdout: expect.stringContaining('intact: 2 rows') });

  using database = new DatabaseSync(join(dataDir, 'countersign.db'), { timeout: 10_000 });
  database.exec("UPDATE audit SET verdict = 'allow'");
  expect(await run('audit', '--verify')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Row 2 was altered'),
  });
});

it('serve keeps a question through a shutdown, and tells its caller to come back', async () => {
  const { command, workspace, question } = await setUp();
  const child = spawn(process.execPath, command(['serve', '--json', '--workspace', workspace]), {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  const { url, tokens, sessionId } = JSON.parse(line);
  const result = (await connect(url, tokens.agent)).call('write_file', { path: 'f', content: '' }, sessionId);
  const asked = await question();
  const exited = once(child, 'exit');
  child.kill('SIGTERM');
  expect([(await result).status, (await exited)[0], await question()]).toEqual(['waiting', 0, asked]);
});
