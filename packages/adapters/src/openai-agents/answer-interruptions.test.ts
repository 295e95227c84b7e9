import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, applyDiff, applyPatchTool, Runner, RunState, shellTool, tool } from '@openai/agents-core';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents-core/testing';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { fixture } from '../../../../test/support/fixture.ts';
import { answerInterruptions } from './index.ts';

const runner = new Runner({ tracingDisabled: true });
const refundCall = functionCall('refund', { id: 'A1' }, { callId: 'call_0' });
const shellCall = (...commands: string[]) => ({
  type: 'shell_call',
  callId: 'shell',
  status: 'completed',
  action: { commands },
});
const patchCall = (operation: object) => ({
  type: 'apply_patch_call',
  callId: 'patch',
  status: 'completed',
  operation,
});

async function setUp(calls: object[], options = {}) {
  const world = await fixture(options);
  const refund = vi.fn(async () => 'Refunded');
  const shell = { run: vi.fn(async () => ({ output: [] })) };
  const editor = {
    async updateFile({ path, diff }) {
      const file = join(world.workspace, path);
      writeFileSync(file, applyDiff(readFileSync(file, 'utf8'), diff));
    },
  };
  const model = new ScriptedModel([calls, [assistantMessage('Done')], [assistantMessage('Done')]]);
  const parameters = z.object({ id: z.string() });
  const tools = [
    tool({ name: 'refund', description: 'Refund', parameters, needsApproval: true, execute: refund }),
    shellTool({ shell, needsApproval: true }),
    applyPatchTool({ editor, needsApproval: true }),
  ];
  const agent = new Agent({ name: 'clerk', model, tools });
  async function finish(from: string | RunState = 'Go', { runtime, session } = world) {
    let result = typeof from === 'string' ? await runner.run(agent, from) : { state: from };
    while (await answerInterruptions(runtime, session, result.state))
      result = await runner.run(agent, result.state);
    return { finished: result.finalOutput === 'Done', history: JSON.stringify(result.state.history) };
  }
  return { ...world, refund, shell, agent, finish };
}

test('a function runs after a yes, and no answer is offered that the SDK cannot carry', async () => {
  const { finish, answer, refund, session } = await setUp([refundCall]);
  const running = finish();
  expect(await answer()).toMatchObject({
    tool: 'openai:function:refund',
    preview: { kind: 'fields', fields: { id: 'A1' } },
    accepts: { reason: true, hunks: false, input: false, trial: false },
  });
  expect((await running).finished).toBe(true);
  expect(refund).toHaveBeenCalledOnce();
  expect(session.tools().map(({ name }) => name)).not.toContain('openai:function:refund');
});

test('a reason reaches the model, and a stop ends the run', async () => {
  const denied = await setUp([refundCall]);
  const running = denied.finish();
  await denied.answer({ decision: 'deny', reason: 'Wrong order' });
  expect((await running).history).toContain('Wrong order');

  const stopped = await setUp([refundCall, shellCall('make')]);
  const stopping = stopped.finish();
  await stopped.question(2);
  await stopped.answer({ decision: 'deny', stop: true });
  expect((await stopping).finished).toBe(false);
  for (const ran of [denied.refund, stopped.refund, stopped.shell.run]) expect(ran).not.toHaveBeenCalled();
});

test('a patch shows as a diff, is asked again if its file changes, and is written by the agent', async () => {
  const operation = { type: 'update_file', path: 'a.txt', diff: '@@\n one\n-two\n+2\n' };
  const { finish, answer, question, read, write } = await setUp([patchCall(operation)], {
    files: { 'a.txt': 'one\ntwo\n' },
  });
  const running = finish();
  expect(await question()).toMatchObject({
    summary: 'Edit a.txt',
    preview: { files: [{ added: 1, removed: 1 }] },
  });
  write({ 'a.txt': 'one\ntwo\nthree\n' });
  await answer();
  expect((await answer()).askedAgain).toBe(true);
  await running;
  expect(read('a.txt')).toBe('one\n2\nthree\n');
});

test.each([
  ['a denied command', shellCall('ls', 'sudo rm x')],
  ['a command behind an open quote', shellCall("echo '", 'rm x', "'")],
  ['a new file outside', patchCall({ type: 'create_file', path: '../x', diff: '+x\n' })],
  [
    'a move to a denied path',
    patchCall({ type: 'update_file', path: 'a', moveTo: 'private/a', diff: '@@\n-a\n+b\n' }),
  ],
  ['the deletion of a denied file', patchCall({ type: 'delete_file', path: 'private/b' })],
])('rules refuse %s', async (_, call) => {
  const rules = [
    { action: 'deny', command: 'rm *' },
    { action: 'deny', path: 'private/**' },
  ];
  const { finish, shell } = await setUp([call], {
    rules,
    mode: 'full-access',
    files: { a: 'a\n', 'private/b': '' },
  });
  expect((await finish()).history).toContain('Denied, and nothing was run');
  expect(shell.run).not.toHaveBeenCalled();
});

test('commands are judged part by part, and the card says that they are not sandboxed', async () => {
  const rules = [{ action: 'allow', command: 'npm test *' }];
  const { finish, answer, shell } = await setUp([shellCall('npm test', 'make')], { rules, sandbox: 'auto' });
  const running = finish();
  expect((await answer()).preview).toMatchObject({
    sandboxed: false,
    parts: [{ verdict: 'allow' }, { verdict: 'ask' }],
  });
  await running;
  expect(shell.run).toHaveBeenCalledOnce();
});

test('a saved run rejoins its question after a restart, and its yes serves once', async () => {
  const { agent, finish, runtime, question, open, refund } = await setUp([refundCall]);
  const saved = (await runner.run(agent, 'Go')).state.toString();
  const first = finish(await RunState.fromString(agent, saved));
  const { id } = await question();
  await runtime.close();
  expect((await first).finished).toBe(false);

  const next = await open();
  const resumed = finish(await RunState.fromString(agent, saved), next);
  expect((await next.answer()).id).toBe(id);
  expect((await resumed).finished).toBe(true);
  expect((await finish(await RunState.fromString(agent, saved), next)).history).toContain(
    'was not run again',
  );
  expect(refund).toHaveBeenCalledOnce();
});
