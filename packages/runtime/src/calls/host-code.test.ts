import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { fixture } from '../../../../test/support/fixture.ts';
import { allowProbe, probe } from '../../../../test/support/probe.ts';
import { CountersignError } from '../index.ts';

const quiet = { info() {}, error() {} };
const throwing = (thrown: unknown) => () => {
  throw thrown;
};

describe('a tool fails its own call, and at once,', () => {
  it.each([
    ['with a note that is not JSON', { execute: ({ notes }) => notes.set('key', 1n) ?? '' }],
    ['with a mode that does not exist', { execute: ({ state }) => state.set('mode', 'any') ?? '' }],
    ['with images that are none', { execute: () => ({ text: '', images: 'picture' }) }],
    [
      'with an error whose message is no text',
      { execute: throwing(Object.assign(new Error(), { message: 1 })) },
    ],
    [
      "with the writer's error, which is no reason to run it again",
      { execute: throwing(new CountersignError('stale-plan', '')) },
    ],
    ["with the store's error", { execute: throwing(new CountersignError('store-failed', '')) }],
    ['with error data that is not JSON', { plan: throwing(new CountersignError('no', '', { data: 1n })) }],
    ['with an unknown effect', { plan: () => ({ summary: 'Use', effects: [{ kind: 'network' }] }) }],
    ['with a preview that no card can show', { plan: () => ({ summary: 'Use', preview: { kind: 'diff' } }) }],
    ['with a deadline that no timer can keep', { plan: () => ({ summary: 'Use', timeoutMs: Infinity }) }],
  ])('%s', async (_, definition) => {
    const { tool, runs } = probe(definition);
    const { session } = await fixture({ tools: [tool], rules: allowProbe });
    const result = await session.call('probe', {}, { waitMs: 3000 });
    expect(result).toMatchObject({ status: 'failed', receipt: { status: 'failed' } });
    expect(runs.length).toBe('plan' in definition ? 0 : 1);
  });
});

it('takes signers that make no sense as a no', async () => {
  const { session } = await fixture({
    tools: [probe().tool],
    signers: () => ({ count: NaN }),
    logger: quiet,
  });
  expect((await session.call('probe', {}, { waitMs: 3000 })).status).toBe('denied');
});

it('survives a logger that rejects', async () => {
  const logger = { info: throwing(new Error('Full')), error: () => Promise.reject(new Error('Full')) };
  const { session } = await fixture({ tools: [probe().tool], rules: allowProbe, logger });
  expect((await session.call('probe')).status).toBe('done');
  await session.call('probe');
});

it('runs and records the input as it was given, whoever changes their copy', async () => {
  const { tool, runs } = probe({
    input: z.object({ list: z.unknown() }),
    plan: ({ list }) => ({ summary: `Use ${list.push('planned')}` }),
  });
  const { session, answer } = await fixture({ tools: [tool] });
  session.subscribe((event) => event.call?.input.list.push('heard'));
  const result = session.call('probe', { list: [] }, { callId: 'c', waitMs: 3000 });
  await answer();
  expect([(await result).status, runs]).toEqual(['done', [{ list: ['planned'] }]]);
  expect((await session.getCall('c')).input).toEqual({ list: [] });
});

it('hands out nothing through which its state could be changed', async () => {
  const { session } = await fixture({ tools: [probe().tool] });
  const [rule, plan] = [{ action: 'deny', tool: 'probe' }, ['first']];
  const stored = [session.grant([rule], 'session'), session.setState('plan', plan)];
  rule.action = 'allow';
  await Promise.all(stored);
  plan.push('given');
  session.getState('plan').push('read');
  session.rules()[0].rule.action = 'allow';
  (await session.check('probe')).because.rule.action = 'allow';
  session.tools()[0].inputSchema.type = 'changed';
  expect([(await session.check('probe')).verdict, session.rules()[0].rule.action]).toEqual(['deny', 'deny']);
  expect([session.getState('plan'), session.tools()[0].inputSchema.type]).toEqual([['first'], 'object']);
});

it('lets no value of a session hide the panic stop, and no nameless actor act', async () => {
  const { session } = await fixture();
  await expect(session.setState('panic', false)).rejects.toMatchObject({ code: 'invalid-input' });
  await expect(session.setMode('plan', { by: 'ada' })).rejects.toMatchObject({ code: 'invalid-options' });
});
