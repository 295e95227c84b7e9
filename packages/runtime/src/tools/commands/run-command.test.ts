import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';

import type { TaskData } from './task.ts';

const rules = [{ action: 'allow' as const, tool: 'run_command' }];

/** A `sleep` that can be told from every other process, in or out of a sandbox. */
function sleeper() {
  const command = `sleep 600.${Math.floor(Math.random() * 1e9)}`;
  const count = () =>
    execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.trim() === command).length;
  return { command, count };
}

describe.each(['off', 'required'] as const)('with the sandbox %s', (sandbox) => {
  async function shell(options = {}) {
    const made = await fixture({ sandbox, rules, ...options });
    const run = (command: string, more = {}) => made.session.call('run_command', { command, ...more });
    /** Runs what the analysis would ask about. */
    const script = (text: string, more = {}) => {
      made.write({ 'script.sh': text });
      return run('bash script.sh', more);
    };
    return { ...made, run, script };
  }

  test('gives both streams in order, and a failing exit code is still done', async () => {
    const { script } = await shell();
    const result = await script('echo one; echo two > /dev/stderr; cat; echo three; exit 3');
    expect(result).toMatchObject({
      status: 'done',
      text: 'one\ntwo\nthree\n[Exit code 3]',
      data: { exitCode: 3 },
    });
  });

  test('a timeout ends the whole group and keeps the output so far', async () => {
    const { script } = await shell();
    const { command, count } = sleeper();
    const stubborn = `trap '' TERM; echo started; ${command} & timeout 600 ${command} & ${command}`;
    const result = await script(stubborn, { timeout_ms: 1500 });
    expect(result).toMatchObject({ status: 'timed-out', data: { exitCode: null, output: 'started\n' } });
    expect(result.text).toContain('started');
    await expect.poll(count).toBe(0);
  });

  test('a cancel gives the command a chance to tidy up, and ends the group', async () => {
    const { session, workspace, write } = await shell();
    const { command, count } = sleeper();
    write({ 'script.sh': `trap ': > tidied' TERM; ${command} & ${command} & wait` });
    const cancel = new AbortController();
    const result = session.call('run_command', { command: 'bash script.sh' }, { signal: cancel.signal });
    await expect.poll(count).toBe(2);
    cancel.abort();
    expect((await result).status).toBe('cancelled');
    await expect.poll(count).toBe(0);
    await expect.poll(() => existsSync(join(workspace, 'tidied'))).toBe(true);
  });

  test('a child that holds the output open does not hang the call', async () => {
    const { run } = await shell();
    const { command, count } = sleeper();
    const result = await run(`${command} & echo started`);
    expect(result).toMatchObject({ status: 'done', data: { exitCode: 0, output: 'started\n' } });
    expect(result.text).toContain('background: true');
    await expect.poll(count).toBe(0);
  });

  test('a script that signals its own group still gets its exit code through', async () => {
    const { script } = await shell();
    expect((await script("trap '' TERM; kill 0; echo alive; exit 4")).text).toBe('alive\n[Exit code 4]');
  });

  test('a background task is read, stopped, and ended with the runtime', async () => {
    const { run, session, runtime, dataDir } = await shell();
    const { command, count } = sleeper();
    const start = async () =>
      ((await run(`echo ready; ${command}`, { background: true })).data as TaskData).taskId;
    const task_id = await start();
    await start();
    const look = async () => (await session.call('task_output', { task_id })).data;
    await expect.poll(look).toMatchObject({ state: 'running', output: 'ready\n' });
    await expect.poll(count).toBe(2);

    const other = await runtime.openSession({ id: 'other' });
    expect((await other.call('task_stop', { task_id })).error?.code).toBe('no-such-task');
    expect((await session.call('task_stop', { task_id })).data).toMatchObject({ state: 'stopped' });
    await expect.poll(count).toBe(1);
    await runtime.close();
    await expect.poll(count).toBe(0);
    expect(readdirSync(join(dataDir, 'scratch'), { recursive: true })).toHaveLength(1);
  });

  test('no command outlives a runtime that is killed', async () => {
    const { workspace, root } = await shell();
    const { command, count } = sleeper();
    const options = { workspace, dataDir: join(root, 'killed'), sandbox, rules };
    const host = spawn(process.execPath, [
      '--conditions=countersign-source',
      '--eval',
      `const { createRuntime } = await import('@countersign/runtime');
       const session = await (await createRuntime(${JSON.stringify(options)})).openSession();
       await session.call('run_command', { command: '${command} & ${command}' });`,
    ]);
    onTestFinished(() => void host.kill('SIGKILL'));
    await expect.poll(count).toBe(2);
    host.kill('SIGKILL');
    await expect.poll(count).toBe(0);
  });
});

test('the model gets the end of a long output, and can page through the rest', async () => {
  const { session } = await fixture({ rules });
  const { text, data } = await session.call('run_command', { command: 'seq 100000' });
  expect(text.split('\n').slice(0, 2000)).toEqual(Array.from({ length: 2000 }, (_, at) => `${98_001 + at}`));
  const task_id = /task_id "(.+?)"/.exec(text)?.[1];
  expect(data).toMatchObject({ taskId: task_id, totalLines: 100_000, truncated: true });
  const page = await session.call('task_output', { task_id, offset: 41, limit: 2 });
  expect(page.text).toMatch(/^41\n42\n\[Lines 41 to 42 of 100000\..*offset 43\.\]/);
});

test('secrets and start-up files stay out of the environment', async () => {
  const { session, workspace } = await fixture({
    rules,
    passEnv: ['DEPLOY_TOKEN'],
    files: { 'startup.sh': 'echo injected', 'show.sh': 'echo "$MODEL_API_KEY/$DEPLOY_TOKEN/$GIT_PAGER"' },
  });
  vi.stubEnv('MODEL_API_KEY', 'hidden');
  vi.stubEnv('DEPLOY_TOKEN', 'passed');
  vi.stubEnv('BASH_ENV', join(workspace, 'startup.sh'));
  expect((await session.call('run_command', { command: 'bash show.sh' })).data).toMatchObject({
    output: '/passed/cat\n',
  });
});

test('runs in the workdir, and refuses one that is missing or outside', async () => {
  const { session, workspace } = await fixture({ rules, files: { 'sub/file': '' } });
  const run = (workdir: string) => session.call('run_command', { command: 'pwd', workdir });
  expect((await run('sub')).data).toMatchObject({ output: `${workspace}/sub\n` });
  expect((await run('missing')).error?.code).toBe('not-a-folder');
  expect((await run('..')).status).toBe('denied');
});

test.each([
  { command: ' ' },
  { command: 'a\0b' },
  { command: 'x'.repeat(130_000) },
  { command: 'ls', timeout_ms: 300_001 },
])('refuses bad input %#', async (input) => {
  const { session } = await fixture({ rules });
  expect((await session.call('run_command', input)).error?.code).toBe('invalid-input');
});
