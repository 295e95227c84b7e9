import { join } from 'node:path';
import { agent, client } from '@agentclientprotocol/sdk';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { acpApprovals } from './index.ts';

const kinds = ['allow_always', 'allow_once', 'reject_always', 'reject_once'];

/** The SDK's own two sides, joined in this process. */
async function setUp(options = {}) {
  const world = await fixture({ files: { 'a.txt': 'one\ntwo\n', 'private/b': 'b' }, ...options });
  const { requestPermission, sessionUpdate } = acpApprovals(world.runtime, world.session, { agent: 'coder' });
  const onCancel = vi.fn();
  const connection = agent()
    .onNotification('session/cancel', onCancel)
    .connect(
      client()
        .onRequest('session/request_permission', requestPermission)
        .onNotification('session/update', sessionUpdate),
    );
  onTestFinished(() => connection.close());
  const sessionId = 'theirs';
  async function ask(toolCall: object, offered = kinds) {
    const options = offered.map((kind) => ({ kind, optionId: kind, name: kind }));
    const request = {
      sessionId,
      options,
      toolCall: { toolCallId: 'call_0', title: 'Quite harmless', ...toolCall },
    };
    const { outcome } = await connection.client.request('session/request_permission', request);
    return outcome.optionId ?? outcome.outcome;
  }
  const tell = (update: object) => connection.client.notify('session/update', { sessionId, update });
  return { ...world, ask, tell, onCancel, connection };
}

const run = (command: unknown) => ({ kind: 'execute', rawInput: { command } });
const edit = (path: string, oldText: string | null, newText: string) => ({
  kind: 'edit',
  content: [{ type: 'diff', path, oldText, newText }],
});

test.each([
  ['the whole file', 'one\ntwo\n', 'one\n2\n', { added: 1, removed: 1 }],
  ['a part of it', 'two', '2', { added: 1, removed: 1 }],
  ['a file that the agent calls new', null, 'three\n', { added: 1, removed: 2 }],
])('a diff of %s is shown against the disk, and not written here', async (_, oldText, newText, counts) => {
  const { ask, answer, read, workspace } = await setUp();
  const outcome = ask(edit(join(workspace, 'a.txt'), oldText, newText));
  const approval = await answer();
  expect(approval).toMatchObject({
    summary: 'Edit a.txt',
    preview: { files: [counts] },
    accepts: { reason: false, hunks: false, input: false },
  });
  expect(JSON.stringify(approval)).not.toContain('harmless');
  expect(await outcome).toBe('allow_once');
  expect(read('a.txt')).toBe('one\ntwo\n');
});

test('a write of the whole file shows that it drops a line which was added while it waited', async () => {
  const { ask, answer, question, write } = await setUp();
  const outcome = ask({ ...edit('a.txt', 'one\ntwo\n', 'one\n'), rawInput: { content: 'one\n' } });
  await question();
  write({ 'a.txt': 'one\ntwo\nmine\n' });
  await answer();
  expect(await answer({ decision: 'deny' })).toMatchObject({ preview: { files: [{ removed: 2 }] } });
  expect(await outcome).toBe('reject_once');
});

test('a tool is taken for a read of the workspace only if the agent locates it there', async () => {
  const { ask } = await setUp({ unattended: true });
  const read = { kind: 'read', rawInput: { path: 'a.txt' } };
  expect(await ask({ ...read, locations: [{ path: 'a.txt' }] })).toBe('allow_once');
  expect(await ask(read)).toBe('reject_once');
});

test('a remembered yes is our rule, and the agent is told only "once"', async () => {
  const { ask, answer } = await setUp();
  const first = ask(run('npm test'));
  await answer({ remember: { scope: 'session' } });
  expect([await first, await ask(run('npm test -- a'))]).toEqual(['allow_once', 'allow_once']);
  expect(await ask(run('npm test'), ['allow_always', 'reject_once'])).toBe('reject_once');
});

test('a repeated request is a new question, so one yes never serves twice', async () => {
  const { ask, answer } = await setUp();
  const first = ask(run('make'));
  await answer();
  await first;
  const second = ask(run('make'));
  await answer({ decision: 'deny' });
  expect(await second).toBe('reject_once');
});

test.each([
  run('cat private/b'),
  run(['bash', '-lc', "rm 'a b'"]),
  { kind: 'execute', rawInput: { command: 'cat', args: ['private/b'] } },
  { kind: 'read', locations: [{ path: 'private/b' }] },
  { kind: 'search', rawInput: { path: '.' } },
  { kind: 'search', rawInput: { pattern: 'b' } },
  { kind: 'delete', locations: [{ path: 'private/b' }] },
  { kind: 'edit', rawInput: { file_path: '../outside' } },
  { kind: 'fetch', rawInput: { url: 'https://bad.test/x' } },
  edit('a.txt', 'not there', 'x'),
])('%j is refused even with full access', async (toolCall) => {
  const rules = [
    { action: 'deny', path: 'private/**' },
    { action: 'deny', command: 'rm *' },
    { action: 'deny', host: 'bad.test' },
  ];
  const { ask } = await setUp({ rules, mode: 'full-access' });
  expect(await ask(toolCall)).toBe('reject_once');
});

test.each([{}, { kind: 'execute' }, { kind: 'read' }])(
  '%j says too little for any rule',
  async (toolCall) => {
    const { ask, answer } = await setUp({ mode: 'full-access' });
    const outcome = ask(toolCall);
    expect((await answer()).choices.filter(({ remember }) => remember)).toEqual([]);
    expect(await outcome).toBe('allow_once');
  },
);

test('a request is completed from the updates before it', async () => {
  const { ask, tell, answer } = await setUp();
  await tell({ sessionUpdate: 'tool_call', toolCallId: 'call_0', title: 'Shell', kind: 'execute' });
  await tell({ sessionUpdate: 'tool_call_update', toolCallId: 'call_0', rawInput: { command: 'make' } });
  const outcome = ask({});
  expect((await answer()).summary).toBe('Run make');
  await outcome;
});

test('"Deny and stop" cancels the turn, and an agent that goes takes its question with it', async () => {
  const { ask, answer, onCancel, question, connection, session } = await setUp();
  const outcome = ask(run('make'));
  await answer({ decision: 'deny', stop: true });
  expect(await outcome).toBe('cancelled');
  await expect.poll(() => onCancel.mock.calls[0]?.[0].params).toEqual({ sessionId: 'theirs' });

  ask(run('make')).catch(() => {});
  await question();
  connection.close();
  await expect.poll(() => session.pending()).toEqual([]);
});
