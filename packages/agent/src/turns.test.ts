import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { defineTool } from '@countersign/runtime';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { served } from '../../../test/support/served.ts';
import { agentFixture, calling, write } from './agent.fixtures.ts';
import { createAgent, type Script, scriptedModel } from './index.ts';

const writesOnGo: Script = ({ message }) =>
  message === 'Go' ? calling(write('a'), write('b')) : `Heard ${message}`;

/** A tool that is allowed at once, and runs until the test lets it finish. */
function slowTool() {
  const started = Promise.withResolvers<void>();
  const finish = Promise.withResolvers<string>();
  const tool = defineTool({
    name: 'slow',
    description: '',
    input: z.object({}),
    sideEffect: 'none',
    execute() {
      started.resolve();
      return finish.promise;
    },
  });
  return { tool, started: started.promise, finish: finish.resolve };
}

test('"deny and stop" ends the turn, and the model hears of it in the next', async () => {
  const { agent, session, question, answer, scenes, statuses, ask } = await agentFixture(writesOnGo);
  await agent.send(session, 'Go');
  await question(2);
  await answer({ decision: 'deny', stop: true, reason: 'enough' });
  expect(await agent.settled(session)).toMatchObject({ status: 'stopped' });
  expect([await statuses(), scenes.length]).toEqual([['denied', 'cancelled'], 1]);
  expect(await ask('Next')).toBe('Heard Next');
  expect(scenes[1]?.earlier[0]?.text).toContain('enough');
});

test('stop cancels what waits and what runs, in the name of who stopped it', async () => {
  const slow = slowTool();
  const { agent, session, question, statuses, scenes } = await agentFixture(
    () => calling(write('a'), { tool: 'slow' }),
    {},
    { tools: [slow.tool] },
  );
  await agent.send(session, 'Go');
  await Promise.all([question(), slow.started]);
  await agent.stop(session, { by: { id: 'ada' } });
  expect(await agent.settled(session)).toMatchObject({ status: 'stopped', reason: 'Stopped.' });
  expect([await statuses(), scenes.length]).toEqual([['cancelled', 'cancelled'], 1]);
  expect(
    (await session.audit()).rows.filter((row) => row.outcome === 'cancelled').map((row) => row.by),
  ).toEqual(['ada', 'ada']);
});

test('stop in the middle of a reply keeps its text, and makes none of its calls', async () => {
  const { agent, session, texts, statuses } = await agentFixture(
    function* () {
      yield { text: 'word '.repeat(5000), calls: [write('a')] };
      return '';
    },
    { wordMs: 5 },
  );
  await agent.send(session, 'Go');
  await expect.poll(texts).toHaveLength(2);
  await agent.stop(session);
  await agent.settled(session);
  expect(await texts()).toEqual(['Go', expect.stringMatching(/^(word )+$/), 'Stopped.']);
  expect(await statuses()).toEqual([]);
});

test('a message withdraws the waiting question, and lets the running call finish', async () => {
  const slow = slowTool();
  const { agent, session, question, statuses, scenes, texts } = await agentFixture(
    ({ message }) => (message === 'Go' ? calling(write('a'), { tool: 'slow' }) : `Heard ${message}`),
    {},
    { tools: [slow.tool] },
  );
  await agent.send(session, 'Go');
  await Promise.all([question(), slow.started]);
  await agent.send(session, 'Wait');
  await expect.poll(() => session.pending()).toEqual([]);
  slow.finish('finished');
  expect(await agent.settled(session)).toMatchObject({ status: 'done' });
  expect(await statuses()).toEqual(['cancelled', 'done']);
  expect(scenes[1]?.earlier.map(({ text }) => text)).toEqual([
    expect.stringContaining('sent a message instead'),
    'finished',
  ]);
  expect(await texts()).toEqual(['Go', 'Wait', 'Heard Wait']);
});

test('of a burst of messages none is lost, the last is answered, and a repeat is stored once', async () => {
  const { agent, session, texts } = await agentFixture(writesOnGo);
  const sent = ['1', '2', '3', '4', '5'];
  for (const text of [...sent, '5']) await agent.send(session, text, { messageId: text });
  expect(await agent.settled(session)).toMatchObject({ status: 'done' });
  expect((await texts()).filter((text) => /^\d$/.test(text))).toEqual(sent);
  expect((await texts()).at(-1)).toBe('Heard 5');
  await expect(agent.send(session, 'other', { messageId: '5' })).rejects.toMatchObject({ code: 'conflict' });
});

test('cancelling a call ends the turn, and so does the panic stop', async () => {
  const { agent, session, question, scenes, ask } = await agentFixture(writesOnGo);
  await agent.send(session, 'Go');
  await session.cancel((await question(2)).callId);
  expect(await agent.settled(session)).toMatchObject({ status: 'stopped' });

  await agent.send(session, 'Go');
  await question(2);
  await session.panic();
  expect((await agent.settled(session))?.reason).toContain('panic');
  expect(await ask('Hello')).toContain('panic');
  expect(scenes).toHaveLength(2);
  await session.resume();
  await agent.continue(session);
  expect(await agent.settled(session)).toMatchObject({ status: 'done' });
});

test('the cap on rounds stops a turn, and two clicks on continue start one', async () => {
  const { agent, session, scenes, ask } = await agentFixture(
    function* () {
      for (;;) yield { calls: [{ tool: 'list_directory' }] };
    },
    { maxRounds: 2 },
  );
  await expect(agent.continue(session)).rejects.toMatchObject({ code: 'nothing-to-continue' });
  expect(await ask('Go')).toContain('2 rounds');
  await Promise.allSettled([agent.continue(session), agent.continue(session)]);
  expect(await agent.settled(session)).toMatchObject({ status: 'capped' });
  expect(scenes).toHaveLength(4);
});

test('a message has a checkpoint, and the model forgets what is rewound', async () => {
  const { agent, session, workspace, answer, question, scenes, texts, ask } = await agentFixture(writesOnGo);
  await ask('First line\nsecond line');
  expect(session.getState('title')).toBe('First line');
  await agent.send(session, 'Go');
  await answer();
  await expect.poll(() => existsSync(join(workspace, 'a'))).toBe(true);
  await question();

  const { checkpointId = '' } = (await session.history()).messages.find(({ text }) => text === 'Go') ?? {};
  await session.rewind(checkpointId, { files: true, conversation: true });
  await agent.settled(session);
  expect(existsSync(join(workspace, 'a'))).toBe(false);
  expect(await texts()).toEqual(['First line\nsecond line', 'Heard First line\nsecond line']);
  await ask('Again');
  expect(scenes.at(-1)?.earlier).toEqual([]);
});

test('two processes on one store run a turn once, and either can steer or inherit it', async () => {
  const { agent, session, open, start, question, answer, scenes, texts } = await agentFixture(writesOnGo);
  await agent.send(session, 'Go');
  await question(2);
  const other = await open();
  const second = start(other.runtime);
  await second.send(other.session, 'Wait');
  await second.settled(other.session);
  expect([await texts(), scenes.length]).toEqual([['Go', 'Wait', 'Heard Wait'], 2]);

  await agent.send(session, 'Go');
  await question(2);
  await agent.close();
  await answer();
  await answer();
  await second.settled(other.session);
  expect([(await texts()).at(-1), scenes.length]).toEqual(['Created a.\nCreated b.', 4]);
});

test('closing the runtime under the agent loses neither the question nor the turn', async () => {
  const slow = slowTool();
  const { agent, runtime, session, question, open, start } = await agentFixture(
    () => calling(write('a'), { tool: 'slow' }),
    {},
    { tools: [slow.tool] },
  );
  await agent.send(session, 'Go');
  await Promise.all([question(), slow.started]);
  await runtime.close({ graceMs: 0 });
  const restarted = await open();
  const resumed = start(restarted.runtime);
  await restarted.answer();
  expect(await resumed.settled(restarted.session)).toMatchObject({ status: 'done' });
  expect((await restarted.session.history()).messages.at(-1)?.text).toMatch(
    /^Created a.\nThe runtime shut down/,
  );
});

test('only an approver may send a message, and bad input is named', async () => {
  const { runtime, agent, session, texts } = await agentFixture(writesOnGo);
  const { post, tokens } = await served(runtime, { handlers: agent.handlers });
  for (const token of [tokens.agent, tokens.viewer])
    expect((await post(token, 'turns.send', { text: 'Hi' })).status).toBe(403);
  expect((await post(tokens.approver, 'turns.send', { text: ' ' })).body.error.message).toContain('empty');
  expect((await post(tokens.approver, 'turns.send', { text: 'Hi' })).status).toBe(200);
  await agent.settled(session);
  expect(await texts()).toEqual(['Hi', 'Heard Hi']);
  expect(() => createAgent(runtime, { model: scriptedModel(writesOnGo), maxCalls: 0 })).toThrow('maxCalls');
});
