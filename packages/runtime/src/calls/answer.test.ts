import { describe, expect, it } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { probe } from '../../../../test/support/probe.ts';

async function withProbe(options = {}) {
  const { tool, runs } = probe();
  return { runs, ...(await fixture({ tools: [tool], ...options })) };
}

describe('a no', () => {
  it('reaches the agent with its reason, and leaves other calls waiting', async () => {
    const { session, answer, runs } = await withProbe();
    const [first] = [session.call('probe'), session.call('probe')];
    await answer({ decision: 'deny', reason: 'Not on a Friday' });
    expect(await first).toMatchObject({ status: 'denied', text: expect.stringMatching(/Not on a Friday/) });
    expect([(await session.pending()).length, runs]).toEqual([1, []]);
  });

  it('with stop cancels the waiting calls of its turn only', async () => {
    const { session, answer, question } = await withProbe();
    const [first, second] = ['a', 'a', 'b'].map((turnId, n) => session.call('probe', { n }, { turnId }));
    await question(3);
    await answer({ decision: 'deny', stop: true });
    expect([await first, await second]).toMatchObject([
      { status: 'denied', stop: true },
      { status: 'cancelled' },
    ]);
    expect(await session.pending()).toMatchObject([{ input: { n: 2 } }]);
  });

  it('that is remembered settles the calls that it covers', async () => {
    const { session, answer, question } = await withProbe();
    const results = [session.call('probe'), session.call('probe')];
    await question(2);
    await answer({ decision: 'deny', remember: { scope: 'session', match: 'similar' } });
    expect((await Promise.all([...results, session.call('probe')])).map(({ status }) => status)).toEqual(
      Array(3).fill('denied'),
    );
  });
});

describe('a remembered yes', () => {
  it.each([
    ['session', ['allow', 'ask', 'ask', 'ask']],
    ['workspace', ['allow', 'allow', 'ask', 'ask']],
    ['always', ['allow', 'allow', 'allow', 'ask']],
  ])('at the scope %s reaches just that far, also after a restart', async (scope, verdicts) => {
    const { runtime, session, answer, open, root, write } = await withProbe();
    write({ '../other/f': '' });
    const places = [
      { id: 'main' },
      { id: 'b' },
      { id: 'c', workspace: `${root}/other` },
      { id: 'd', owner: 'someone' },
    ];
    const verdictsOf = (of) =>
      Promise.all(places.map(async (place) => (await (await of.openSession(place)).check('probe')).verdict));
    await verdictsOf(runtime);
    session.call('probe');
    await answer({ remember: { scope, match: 'similar' }, confirmed: true });
    expect(await verdictsOf(runtime)).toEqual(verdicts);
    await runtime.close();
    expect(await verdictsOf((await open()).runtime)).toEqual(verdicts);
  });

  it('settles the other waiting calls, and can be revoked', async () => {
    const { session, answer, question } = await withProbe();
    const results = [session.call('probe'), session.call('probe', {}, { callId: 'second' })];
    await question(2);
    await answer({ remember: { scope: 'session', match: 'similar' } });
    expect((await Promise.all(results)).map(({ status }) => status)).toEqual(['done', 'done']);
    expect((await session.getCall('second')).decision).toMatchObject({ because: { source: 'session' } });
    await session.revoke(session.rules()[0].id);
    expect((await session.check('probe')).verdict).toBe('ask');
  });

  it('for everything needs confirming, and ends with the session', async () => {
    const { session, answer } = await withProbe();
    const result = session.call('probe');
    const remember = { scope: 'session', match: 'everything' };
    await expect(answer({ remember })).rejects.toMatchObject({ code: 'confirmation-required' });
    await answer({ remember, confirmed: true });
    await result;
    expect((await session.call('write_file', { path: 'f', content: '' })).status).toBe('done');
    expect((await session.audit({ kind: 'decision' })).rows[0]).toMatchObject({
      verdict: 'allow',
      wouldHaveBeen: 'ask',
    });
    await session.end();
    expect(session.mode).toBe('default');
  });

  it("gives way to a stricter mode of the host's after a restart", async () => {
    const { runtime, session, open } = await withProbe();
    await session.setMode('full-access');
    await runtime.close();
    expect((await open({ mode: 'plan' })).session.mode).toBe('plan');
  });

  it('for a subagent lasts for its run and makes no rule', async () => {
    const { session, answer } = await withProbe();
    const subagent = { name: 'general', runId: 'one' };
    const result = session.call('probe', {}, { subagent });
    await expect(answer({ remember: { scope: 'session' } })).rejects.toMatchObject({
      code: 'choice-not-offered',
    });
    await answer({ remember: { scope: 'run' } });
    await result;
    const verdictFor = async (as) => (await session.check('probe', {}, { subagent: as })).verdict;
    const others = [undefined, { ...subagent, runId: 'two' }, { ...subagent, readOnly: true }];
    expect(await Promise.all([subagent, ...others].map(verdictFor))).toEqual(['allow', 'ask', 'ask', 'deny']);
    expect(session.rules()).toEqual([]);
  });
});

describe('an amended yes', () => {
  const gap = '\n'.repeat(20);
  const edits = ['a', 'b', 'c'].map((word) => ({ old_string: word, new_string: word.toUpperCase() }));

  it('writes only the chosen hunks, and says which', async () => {
    const { session, answer, read } = await fixture({ files: { f: ['a', 'b', 'c'].join(gap) } });
    const result = session.call('edit_file', { path: 'f', edits });
    await expect(answer({ hunks: [3] })).rejects.toThrow(/has 3 hunks/);
    await answer({ hunks: [0, 2] });
    expect((await result).text).toMatch(/2 of 3 hunks.*Not applied: f @@ -18,7/);
    expect(read('f')).toBe(['A', 'b', 'C'].join(gap));
  });

  it('runs the edited input, and tells the agent', async () => {
    const { session, answer, runs } = await withProbe();
    const result = session.call('probe', { n: 500 }, { callId: 'c' });
    await expect(answer({ input: { n: 'five' } })).rejects.toMatchObject({ code: 'invalid-input' });
    await answer({ input: { n: 5 } });
    expect((await result).text).toContain('{"n":5}');
    expect(await session.call('probe', { n: 500 }, { callId: 'c' })).toEqual(await result);
    expect(runs).toEqual([{ n: 5 }]);
  });

  it('still loses to a deny rule', async () => {
    const { session, answer, read } = await fixture({
      files: { keep: 'a', f: 'a' },
      rules: [{ action: 'deny', path: 'keep' }],
    });
    const result = session.call('edit_file', { path: 'f', ...edits[0] });
    await answer({ input: { path: 'keep', ...edits[0] } });
    expect([(await result).status, read('keep'), read('f')]).toEqual(['denied', 'a', 'a']);
  });
});

describe('signers', () => {
  const as = (session, approval, id, decision = 'allow') =>
    session.answer(approval.id, { digest: approval.digest, decision }, { by: { id } });

  it('needs two different people, neither of them the requester', async () => {
    const { session, question, runs } = await withProbe({ signers: { count: 2, notRequester: true } });
    const result = session.call('probe', {}, { requestedBy: { id: 'requester' } });
    const approval = await question();
    for (const id of ['requester', session.owner])
      await expect(as(session, approval, id)).rejects.toThrow(/other than/);
    await as(session, approval, 'first');
    await expect(as(session, approval, 'first')).rejects.toThrow(/Another person/);
    expect([(await question()).quorum.agreed, runs]).toEqual([[{ id: 'first' }], []]);
    await as(session, approval, 'second');
    expect((await result).status).toBe('done');
    expect((await session.audit({ kind: 'decision' })).rows.map((row) => row.by)).toEqual([
      'second',
      'first',
    ]);
  });

  it("cannot be got round by a rule or a mode of the requester's own", async () => {
    const { session, question, runs } = await withProbe({
      signers: { notRequester: true },
      files: { f: '' },
    });
    await session.grant([{ action: 'allow', tool: 'probe' }], 'session');
    session.call('probe');
    await question();
    await session.setMode('full-access');
    expect((await question()).choices.filter((choice) => choice.decision === 'allow')).toEqual([
      { decision: 'allow' },
    ]);
    expect([(await session.call('read_file', { path: 'f' })).status, runs]).toEqual(['done', []]);
  });
});

it('refuses a stale digest and a second answer', async () => {
  const { session, answer, runs } = await withProbe();
  const result = session.call('probe');
  await expect(answer({ digest: 'other' })).rejects.toMatchObject({ code: 'stale-digest' });
  const { id, digest } = await answer();
  await expect(session.answer(id, { digest, decision: 'deny' })).rejects.toThrow('already answered by local');
  await expect(session.answer('nothing', { digest, decision: 'deny' })).rejects.toMatchObject({
    code: 'not-found',
  });
  expect([(await result).status, runs.length]).toEqual(['done', 1]);
});
