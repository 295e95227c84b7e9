import { expect, test } from 'vitest';
import { agentFixture, calling, write } from '../agent.fixtures.ts';
import { recordUsage } from '../cost.ts';

const plan = [{ step: 'Write a', status: 'pending' }];

test('a plan is shown without a question', async () => {
  const { session, ask } = await agentFixture(() => calling({ tool: 'update_plan', input: { plan } }));
  await ask('Go');
  expect(session.getState('plan')).toEqual(plan);
});

test('plan mode ends only with an approval of the plan, whatever the rules allow', async () => {
  const propose = { calls: [{ tool: 'update_plan', input: { plan } }] };
  const { agent, session, answer, question, statuses, scenes } = await agentFixture(
    function* () {
      yield { calls: [write('a')] };
      yield propose;
      yield propose;
      return yield* calling(write('a'));
    },
    {},
    { rules: [{ action: 'allow', tool: '*' }] },
  );
  await session.setMode('plan');
  await agent.send(session, 'Go');
  const asked = await answer({ decision: 'deny' });
  expect(asked.preview).toEqual({ kind: 'steps', steps: plan });
  expect(asked.choices.some(({ remember }) => remember)).toBe(false);
  await question();
  expect([session.mode, session.getState('plan')]).toEqual(['plan', undefined]);
  await answer();
  await agent.settled(session);
  expect([session.mode, await statuses()]).toEqual(['default', ['denied', 'denied', 'done', 'done']]);
  expect(scenes.map(({ instructions }) => instructions.includes('is in plan mode'))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

test('the prompt has the guides that are on, and memory while it may be read', async () => {
  const { session, ask, scenes } = await agentFixture(
    () => 'Yes',
    { instructions: 'Be terse.' },
    { files: { '.countersign/memory.md': 'Tabs, always.' } },
  );
  const guides = ['read_file', 'write_file'].map(
    (name) => session.tools().find((tool) => tool.name === name)?.guide ?? name,
  );
  const promptHas = async () => {
    await ask('Go');
    return [...guides, 'Tabs, always.', 'Be terse.'].map((text) =>
      scenes.at(-1)?.instructions.includes(text),
    );
  };
  expect(await promptHas()).toEqual([true, true, true, true]);
  await session.switchTool('read_file', { guideEnabled: false });
  await session.switchTool('write_file', { enabled: false });
  await session.grant([{ action: 'deny', path: '.countersign/**' }], 'session');
  expect(await promptHas()).toEqual([false, false, false, true]);
});

test('a pinned file is in the prompt as it is now, until it is denied or unpinned', async () => {
  const utf16 = Buffer.from('\ufeffgrüße', 'utf16le');
  const { agent, session, ask, scenes, ...app } = await agentFixture(
    () => 'Yes',
    {},
    { files: { a: 'before', b: utf16, c: 'gamma' } },
  );
  const prompt = () => ask('Go').then(() => scenes.at(-1)?.instructions);
  await Promise.all(['a', './b', 'c', 'a'].map((path) => session.call('pin_context', { path })));
  expect(session.getState<string[]>('pins')?.toSorted()).toEqual(['a', 'b', 'c']);
  app.write({ a: 'changed ```' });
  for (const text of ['````\nchanged ```\n````', 'grüße', 'gamma']) expect(await prompt()).toContain(text);
  await session.grant([{ action: 'deny', path: 'b' }], 'session');
  await agent.unpin(session, 'c');
  expect(await prompt()).not.toMatch(/grüße|gamma/);
});

test('what cannot go into every prompt is not pinned, even after a yes', async () => {
  const files = { '.env': 'KEY=1', big: 'x'.repeat(100_001), binary: '\0\0\0\x01', 'folder/a': '' };
  const { session, answer } = await agentFixture(() => '', {}, { files });
  const pinning = Promise.all(
    ['.env', 'big', 'binary', 'folder', 'missing'].map((path) => session.call('pin_context', { path })),
  );
  await answer();
  expect((await pinning).map(({ error }) => error?.code)).toEqual(Array(5).fill('not-pinned'));
  expect(session.getState('pins')).toBeUndefined();
});

test('old results make room, and short ones stay', async () => {
  const read = (path: string) => ({ tool: 'read_file', input: { path } });
  const { ask, scenes } = await agentFixture(
    ({ message }) => calling(read(message)),
    { maxResultChars: 1500 },
    { files: { short: 'brief', long: 'x'.repeat(1000) } },
  );
  for (const path of ['short', 'long', 'long', 'short']) await ask(path);
  expect(scenes.at(-1)?.earlier.map(({ text }) => text.slice(0, 7))).toEqual([
    '1\tbrief',
    'This re',
    '1\txxxxx',
  ]);
});

test('cost is by model and owner, prices cached tokens, and is unknown without a price', async () => {
  const { agent, runtime, session } = await agentFixture(() => '', {
    prices: { 'a:1': { input: 2, output: 10, cacheRead: 0.5 } },
  });
  const usage = {
    inputTokens: 3e6,
    inputTokenDetails: { noCacheTokens: 1e6, cacheReadTokens: 2e6, cacheWriteTokens: undefined },
    outputTokens: 1e6,
    outputTokenDetails: { textTokens: 1e6, reasoningTokens: 0 },
    totalTokens: 4e6,
  };
  await Promise.all([session, await runtime.openSession()].map((where) => recordUsage(where, 'a:1', usage)));
  expect(await agent.cost(session)).toMatchObject({ usd: 26, models: [{ model: 'a:1', calls: 2 }] });
  await recordUsage(session, 'constructor', usage);
  const { text, data } = await session.call('cost_report');
  expect(data).toMatchObject({ usd: null, models: [{ usd: 26 }, { usd: null }] });
  expect(text).toContain('constructor: cost unknown');
  expect((await agent.cost(await runtime.openSession({ owner: 'other' }))).models).toEqual([]);
});
