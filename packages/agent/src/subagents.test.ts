import { expect, test } from 'vitest';
import { agentFixture, calling, isSubagent, write } from './agent.fixtures.ts';
import type { Script, ScriptedCall } from './index.ts';

const delegation = (agent: string, background?: boolean): ScriptedCall => ({
  tool: 'delegate_subagent',
  input: { agent, task: 'Work', background },
});

/** On "Go" the agent delegates, and the subagent makes these calls. */
const delegating =
  (call: ScriptedCall, ...calls: ScriptedCall[]): Script =>
  (scene) => {
    if (isSubagent(scene)) return calling(...calls);
    return scene.message === 'Go' ? calling(call) : `Heard ${scene.message}`;
  };

const mayDelegate = { rules: [{ action: 'allow' as const, tool: 'delegate_subagent' }] };

test('a read-only subagent cannot write even under full access, and none can delegate', async () => {
  const { ask, statuses } = await agentFixture(
    delegating(delegation('explorer'), write('a'), delegation('general')),
    {},
    { mode: 'full-access' },
  );
  expect(await ask('Go')).toMatch(/Denied.*\n.*unavailable tool/);
  expect(await statuses()).toEqual(['done', 'denied']);
});

test("a host's own subagent cannot delegate or leave plan mode either", async () => {
  const { session } = await agentFixture(() => '', {}, { mode: 'full-access' });
  const subagent = { name: 'theirs', runId: 'run' };
  const plan = [{ step: 'Act', status: 'pending' }];
  expect(
    (await session.call('delegate_subagent', delegation('general').input, { subagent })).error?.code,
  ).toBe('forbidden');
  expect((await session.call('update_plan', { plan }, { subagent })).error?.code).toBe('forbidden');
});

test('plan mode allows only the subagents that look', async () => {
  const { session } = await agentFixture(() => '', {}, { mode: 'plan' });
  const verdictOn = async (name: string) =>
    (await session.check('delegate_subagent', delegation(name).input)).verdict;
  expect([await verdictOn('review'), await verdictOn('general')]).toEqual(['allow', 'deny']);
});

test("a host's subagent gets only its own tools", async () => {
  const lister = { description: 'Lists.', instructions: 'List.', tools: ['list_directory'] };
  const { ask } = await agentFixture(
    delegating(delegation('lister'), { tool: 'list_directory' }, write('a')),
    { subagents: { lister } },
    { mode: 'full-access', files: { 'x.txt': '' } },
  );
  expect(await ask('Go')).toMatch(/^x.txt\n.*unavailable tool 'write_file'/);
});

test('a background question outlasts later turns, and the report wakes the agent', async () => {
  const { ask, question, answer, texts } = await agentFixture(
    delegating(delegation('general', true), write('a')),
    {},
    mayDelegate,
  );
  expect(await ask('Go')).toContain('in the background');
  await question();
  expect(await ask('Meanwhile')).toBe('Heard Meanwhile');
  await answer();
  await expect.poll(async () => (await texts()).at(-1)).toMatch(/^Heard .*report[\s\S]*Created a/);
});

test.each([false, true])(
  'stop cancels the question of a subagent (in the background: %s)',
  async (background) => {
    const { agent, session, question, texts, scenes } = await agentFixture(
      delegating(delegation('general', background), write('a')),
      {},
      mayDelegate,
    );
    await agent.send(session, 'Go');
    await question();
    if (background) await agent.settled(session);
    await agent.stop(session);
    await expect.poll(async () => (await texts()).at(-1)).toMatch(background ? /did not finish/ : /^Stopped/);
    await expect.poll(() => session.pending()).toEqual([]);
    expect(scenes.filter(isSubagent)).toHaveLength(1);
  },
);

test('"deny and stop" on a subagent\'s question ends the turn of the agent too', async () => {
  const { agent, session, answer, scenes } = await agentFixture(
    delegating(delegation('general'), write('a')),
    {},
    mayDelegate,
  );
  await agent.send(session, 'Go');
  await answer({ decision: 'deny', stop: true });
  expect(await agent.settled(session)).toMatchObject({ status: 'stopped' });
  expect(scenes).toHaveLength(2);
});

test('a message reaches the agent while its subagent asks', async () => {
  const { agent, session, question, ask } = await agentFixture(
    delegating(delegation('general'), write('a')),
    {},
    mayDelegate,
  );
  await agent.send(session, 'Go');
  await question();
  expect(await ask('Wait')).toBe('Heard Wait');
  expect(await session.pending()).toEqual([]);
});

test('a subagent at its cap still reports', async () => {
  const look = { tool: 'list_directory' };
  const { ask, statuses } = await agentFixture(
    (scene) =>
      scene.message.includes('no more calls')
        ? 'What I have'
        : delegating(delegation('explorer'), look, look, look)(scene),
    { maxCalls: 2 },
  );
  expect(await ask('Go')).toMatch(/did not finish.*2 tool calls.*\n\nWhat I have$/);
  expect(await statuses()).toEqual(['done', 'done', 'done']);
});

test('a subagent goes on after a restart, and its report arrives', async () => {
  const { agent, runtime, session, question, open, start } = await agentFixture(
    delegating(delegation('general'), write('a')),
    {},
    mayDelegate,
  );
  await agent.send(session, 'Go');
  await question();
  await agent.close();
  await runtime.close();
  const restarted = await open();
  start(restarted.runtime);
  await restarted.answer();
  await expect
    .poll(async () => (await restarted.session.history()).messages.at(-1)?.text)
    .toContain('Created a');
});

test.for([
  ['that it takes back leaves no report', 1, []],
  ['that it only stops says so', 0, ['Go', expect.any(String), 'The subagent general did not finish.']],
])('after a rewind, a background subagent %s', async ([, age, expected]) => {
  const { ask, texts, session, runtime, question } = await agentFixture(
    delegating(delegation('general', true), write('a')),
    {},
    mayDelegate,
  );
  await ask('Go');
  await question();
  await session.checkpoint('Later');
  const { id } = (await session.checkpoints())[age];
  await session.rewind(id, { conversation: true });
  await expect.poll(() => runtime.notes().list('subagent:')).toEqual([]);
  expect(await texts()).toEqual(expected);
});
