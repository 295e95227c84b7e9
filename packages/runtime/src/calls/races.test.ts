import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { fixture } from '../../../../test/support/fixture.ts';
import { allowProbe, probe } from '../../../../test/support/probe.ts';
import { eachStore } from '../../../../test/support/stores.ts';
import { fileState } from '../index.ts';
import { sqliteDriver } from '../store/sqlite.ts';

const denyProbe = [{ action: 'deny', tool: 'probe' }] as const;

/** Holds the lock on `file` with a call that does not end until `release`. */
async function lockHeld(options = {}) {
  const gate = Promise.withResolvers();
  onTestFinished(gate.resolve);
  let plans = 0;
  // The holder's change leaves the file as it was, so the plan of the call behind it stays good.
  const change = (locate, text: string) => ({
    ...locate('file', 'write'),
    before: fileState(Buffer.from('old')),
    after: fileState(Buffer.from(text)),
  });
  const holder = probe({
    name: 'holder',
    plan: (_, { locate }) => ({ summary: 'Hold', changes: [change(locate, 'old')] }),
    execute: () => gate.promise.then(() => ''),
  });
  const { tool, runs } = probe({
    plan: (_, { locate }) => ({ summary: 'Write', changes: [change(locate, 'new')], work: plans++ }),
  });
  const rules = [{ action: 'allow', tool: 'holder' }];
  const made = await fixture({ files: { file: 'old' }, tools: [holder.tool, tool], rules, ...options });
  const other = await made.runtime.openSession({ owner: 'someone else' });
  other.call('holder');
  await expect.poll(() => holder.runs.length).toBe(1);
  return { ...made, runs, release: gate.resolve, planned: (times) => expect.poll(() => plans).toBe(times) };
}

describe('a call that was allowed and waits for a lock', () => {
  it.each([
    ['a deny rule', (session) => session.grant(denyProbe, 'always'), 'denied'],
    ['plan mode', (session) => session.setMode('plan'), 'denied'],
    ['its switch', (session) => session.switchTool('probe', { enabled: false }), 'denied'],
    ['the loss of its rule', (session) => session.revoke(session.rules().at(-1).id), 'waiting'],
  ])('is stopped by %s', async (_, change, status) => {
    const { session, release, planned, read } = await lockHeld();
    await session.grant(allowProbe, 'session');
    session.call('probe', {}, { callId: 'c' });
    await planned(1);
    await change(session);
    release();
    await expect.poll(async () => (await session.getCall('c'))?.status ?? '').toMatch(/denied|waiting|done/);
    expect([(await session.getCall('c')).status, read('file')]).toEqual([status, 'old']);
  });

  it('keeps its yes through a shutdown', async () => {
    const { session, runtime, answer, planned, open, read } = await lockHeld();
    const first = session.call('probe', {}, { callId: 'c' });
    await answer();
    await planned(2);
    await runtime.close({ graceMs: 0 });
    expect(await first).toMatchObject({ status: 'waiting', error: { code: 'closed' } });
    const result = await (await open()).session.call('probe', {}, { callId: 'c' });
    expect([result.status, read('file')]).toEqual(['done', 'new']);
  });
});

it('loses neither a question nor a yes, whichever commit a shutdown falls into', async () => {
  for (const stored of ['waiting', 'planning', 'running']) {
    const { tool, runs } = probe();
    let close: (() => void) | undefined;
    const made = await fixture({ tools: [tool] });
    await made.runtime.close();
    async function store() {
      const driver = await sqliteDriver(join(made.dataDir, 'countersign.db'));
      const watched = (sql) => ({
        ...sql,
        async run(text, ...values) {
          if (values[0] === stored) await close?.();
          return sql.run(text, ...values);
        },
      });
      return { ...driver, transaction: (work) => driver.transaction((sql) => work(watched(sql))) };
    }
    const { runtime, session, answer } = await made.open({ store });
    close = () => {
      runtime.close({ graceMs: 0 });
      return new Promise((resolve) => setTimeout(resolve, 2));
    };
    const first = session.call('probe', {}, { callId: 'c' });
    if (stored !== 'waiting') await answer();
    expect([stored, (await first).status]).toEqual([stored, 'waiting']);
    await runtime.close();

    const next = await made.open();
    const second = next.session.call('probe', {}, { callId: 'c' });
    if (stored === 'waiting') await next.answer();
    expect([(await second).status, runs.length]).toEqual(['done', 1]);
  }
});

it.each([
  ['cancel', (session) => session.cancel('c')],
  ['stop', (session) => session.stop()],
])('%s reaches a call that was made a moment before', async (_, cancel) => {
  const { tool, runs } = probe();
  const { session } = await fixture({ tools: [tool], rules: allowProbe });
  const result = session.call('probe', {}, { callId: 'c' });
  await cancel(session);
  expect([(await result).status, runs]).toEqual(['cancelled', []]);
});

it('settles a question by a rule that came while it was being drawn up', async () => {
  const { session, workspace } = await fixture();
  const result = session.call('write_file', { path: 'large', content: 'line\n'.repeat(50_000) });
  await session.grant([{ action: 'allow', path: 'large' }], 'session');
  await expect.poll(() => existsSync(join(workspace, 'large'))).toBe(true);
  expect((await result).status).toBe('done');
});

it('asks again when an edited input needs more signers', async () => {
  const { tool, runs } = probe();
  const signers = ({ input }) => (input.n > 100 ? { count: 2 } : undefined);
  const { session, answer, question } = await fixture({ tools: [tool], signers });
  const result = session.call('probe', { n: 1 });
  await answer({ input: { n: 5000 } });
  await session.pending();
  expect(runs).toEqual([]);
  const { id, digest, input } = await question();
  expect(input).toEqual({ n: 5000 });
  for (const by of ['a', 'b']) await session.answer(id, { digest, decision: 'allow' }, { by: { id: by } });
  expect([(await result).status, runs]).toEqual(['done', [{ n: 5000 }]]);
});

it.each([
  ['answered', ({ answer }) => answer({ decision: 'deny' })],
  ['cancelled', ({ session }) => session.stop()],
])('stops the trial run of a call that is %s', async (_, end) => {
  const started = Promise.withResolvers<AbortSignal>();
  const run = ({ signal }) => new Promise(() => started.resolve(signal));
  const made = await fixture({ tools: [probe({ trial: { available: () => true, run } }).tool] });
  made.session.call('probe');
  const trial = made.session.trial((await made.question()).id).catch((error) => error.code);
  const signal = await started.promise;
  await end(made);
  expect([signal.aborted, signal.aborted && (await trial)]).toEqual([true, 'cancelled']);
});

it('caches no result past a change of the rules', async () => {
  const { tool, runs } = probe({ sideEffect: 'read', cache: { ttlMs: 60_000 } });
  const { session } = await fixture({ tools: [tool] });
  await session.call('probe');
  await session.grant([{ action: 'deny', path: 'private/**' }], 'workspace');
  await session.call('probe');
  expect(runs.length).toBe(2);
});

describe.each(eachStore())('two runtimes on $name', ({ create }) => {
  async function pair(definition = {}, options = {}) {
    const { tool, runs } = probe(definition);
    const one = await fixture({ tools: [tool], store: (await create()).store, ...options });
    return { runs, one, two: await one.open() };
  }

  it('run nothing that a rule acknowledged by the other denies', async () => {
    const { one, two, runs } = await pair({}, { rules: allowProbe });
    await two.session.grant(denyProbe, 'session');
    expect([(await one.session.call('probe')).status, runs]).toEqual(['denied', []]);
  });

  it('share the limit on open calls', async () => {
    const { one, two } = await pair({}, { limits: { openCalls: 1 } });
    one.session.call('probe');
    await two.question();
    await two.session.setState('title', 'A commit brings it up to date');
    expect((await two.session.call('probe', {}, { waitMs: 0 })).error.code).toBe('too-many-calls');
  });

  it('say that a call had started when the other cancels it', async () => {
    const { one, two, runs } = await pair({ execute: () => new Promise(() => {}) }, { rules: allowProbe });
    const result = one.session.call('probe', {}, { callId: 'c' });
    await expect.poll(() => runs.length).toBe(1);
    await two.session.cancel('c');
    expect((await result).text).toMatch(/It had started/);
  });

  it('keep a large input whole through a question, and out of events', async () => {
    const { one, two, runs } = await pair({
      input: z.object({ text: z.string() }),
      plan: () => ({ summary: 'Use' }),
    });
    const input = { text: 'é'.repeat(100_000) };
    const result = one.session.call('probe', input, { callId: 'c' });
    expect(await two.answer()).toMatchObject({ partial: true });
    await result;
    expect([runs, (await two.session.getCall('c')).input]).toEqual([[input], input]);
    const repeat = await two.session.call('probe', { text: `${input.text}.` }, { callId: 'c' });
    expect(repeat.error.code).toBe('conflict');
  });
});
