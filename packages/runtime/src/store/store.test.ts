import { randomBytes } from 'node:crypto';
import { describe, expect, it, onTestFinished } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { allowProbe, probe } from '../../../../test/support/probe.ts';
import { eachStore } from '../../../../test/support/stores.ts';
import { fileState } from '../workspace/file-change.ts';
import { loadContent, saveContents } from './contents.ts';
import { openStore } from './open-store.ts';
import { applyRetention } from './retention.ts';

const logger = { info() {}, error() {} };

describe.each(eachStore())('$name', ({ create }) => {
  async function setUp(options = {}, definition = {}) {
    const { tool, runs } = probe(definition);
    const { store } = await create();
    const made = await fixture({ tools: [tool], store, ...options });
    async function raw() {
      const opened = await openStore({ dataDir: made.dataDir, store });
      onTestFinished(() => opened.close());
      return Object.assign(opened, { run: (sql: string) => opened.commit(async (tx) => tx.run(sql)) });
    }
    return { runs, raw, ...made };
  }

  it('shares one execution and one receipt among repeats, before and after a restart', async () => {
    const { runtime, session, open, runs } = await setUp({ rules: allowProbe });
    const repeat = (from) =>
      Promise.all(
        [{ callId: 'a', idempotencyKey: 'k' }, { callId: 'a' }, { idempotencyKey: 'k' }].map((ids) =>
          from.call('probe', { n: 1 }, ids),
        ),
      );
    const before = await repeat(session);
    await runtime.close();
    const next = (await open()).session;
    expect([...before, ...(await repeat(next))]).toEqual(Array(6).fill(before[0]));
    for (const ids of [{ callId: 'a' }, { idempotencyKey: 'k' }]) {
      expect((await next.call('probe', { n: 2 }, ids)).error.code).toBe('conflict');
    }
    expect(runs).toEqual([{ n: 1 }]);
  });

  it('keeps a question across a restart, and runs it when answered with nobody waiting', async () => {
    const { runtime, session, question, open, read } = await setUp({ files: { f: 'old' } });
    await session.call('read_file', { path: 'f' });
    const call = (from) => from.call('write_file', { path: 'f', content: 'new' }, { callId: 'c' });
    const first = call(session);
    const asked = await question();
    await runtime.close();
    expect(await first).toMatchObject({ status: 'waiting', error: { code: 'closed', retryable: true } });

    const next = await open();
    expect(await next.answer()).toEqual(asked);
    await expect.poll(() => read('f')).toBe('new');
    expect((await call(next.session)).status).toBe('done');
  });

  it('gives one run for answers and repeats that race in three runtimes', async () => {
    const { open, runs, ...first } = await setUp();
    const all = [first, await open(), await open()];
    for (let n = 0; n < 5; n++) {
      const results = all.map(({ session }) => session.call('probe', { n }, { callId: `c${n}` }));
      const { id, digest } = await first.question();
      const answers = await Promise.allSettled(
        all.map(({ session }) => session.answer(id, { digest, decision: 'allow' })),
      );
      expect(answers.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
      expect(new Set((await Promise.all(results)).map(({ receipt }) => receipt.id)).size).toBe(1);
    }
    expect(runs.map(({ n }) => n)).toEqual([0, 1, 2, 3, 4]);
    expect(await first.runtime.audit.verify()).toMatchObject({ intact: true, rows: 10 });
  });

  it("carries rules and the panic stop to another runtime's calls", async () => {
    const signals = [];
    const execute = ({ signal }) => new Promise(() => signals.push(signal));
    const { session, question, open } = await setUp({}, { execute });
    const other = await open();
    const result = session.call('probe');
    await question();
    await (await other.runtime.openSession()).grant(allowProbe, 'always');
    await expect.poll(() => signals).toHaveLength(1);
    await other.runtime.panic();
    expect([(await result).status, signals[0].aborted]).toEqual(['cancelled', true]);
    expect((await session.check('read_file', { path: 'f' })).verdict).toBe('deny');
  });

  it('runs nothing when it cannot record "started", and recovers', async () => {
    const { session, raw, runs } = await setUp({ rules: allowProbe, logger });
    const store = await raw();
    await store.run('ALTER TABLE audit RENAME TO away');
    const [failed] = await Promise.all([
      session.call('probe', {}, { callId: 'c' }),
      session.setState('title', 'Kept'),
    ]);
    expect([failed.error, runs]).toMatchObject([{ code: 'store-failed', retryable: true }, []]);
    expect(session.getState('title')).toBe('Kept');
    await store.run('ALTER TABLE away RENAME TO audit');
    expect((await session.call('probe', {}, { callId: 'c' })).status).toBe('done');
  });

  it('refuses a store of a later format', async () => {
    const { raw, open } = await setUp();
    await (await raw()).run('INSERT INTO migrations VALUES (99)');
    await expect(open()).rejects.toThrow(/Upgrade/);
  });

  it('pages through calls and messages in one order, without gaps', async () => {
    const { session } = await setUp({ rules: allowProbe });
    const made = [];
    for (let n = 0; n < 12; n++) {
      made.push(`${n}`);
      if (n % 3) await session.call('probe', {}, { callId: `${n}` });
      else await session.conversation.put({ id: `${n}`, role: 'user', text: 'nul \0 and half \ud800' });
      await session.conversation.put(
        { id: `private${n}`, role: 'notice', text: '' },
        { internal: true, data: n },
      );
    }
    const seen = [];
    for (let before: number | undefined = Number.MAX_SAFE_INTEGER; before; ) {
      const { calls, messages, earlier } = await session.history({ before, limit: 5 });
      seen.unshift(...[...calls, ...messages].sort((a, b) => a.position - b.position).map(({ id }) => id));
      before = earlier;
    }
    expect(seen).toEqual(made);
    expect((await session.conversation.list()).slice(0, 2)).toMatchObject([
      { message: { text: 'nul \0 and half \ud800' } },
      { data: 0 },
    ]);
  });

  it('counts in notes without losing an update, and lists sessions by owner', async () => {
    const { runtime, session, open, question } = await setUp();
    const notebooks = [session.notes('always'), (await open()).session.notes('always')];
    await Promise.all([0, 1, 0, 1].map((n) => notebooks[n].update('use:100%', (count = 0) => count + 1)));
    expect([await notebooks[0].list('use:'), await notebooks[0].list('use_')]).toEqual([
      [['use:100%', 4]],
      [],
    ]);
    await runtime.openSession({ id: 'theirs', owner: 'someone' });
    await session.setState('title', 'Mine');
    session.call('probe');
    await question();
    expect(await runtime.listSessions({ owner: 'local' })).toMatchObject([
      { id: 'main', title: 'Mine', waiting: 1 },
    ]);
    await expect(runtime.openSession({ id: 'theirs', owner: 'local' })).rejects.toThrow(/another owner/);
  });

  it('stores small edits of a large file in little space, for its own session only', async () => {
    const store = await (await setUp()).raw();
    const states = [fileState(randomBytes(200_000))];
    for (let n = 1; n <= 70; n++) {
      const { bytes } = states[n - 1];
      const at = (n * 7919) % bytes.length;
      states.push(
        fileState(Buffer.concat([bytes.subarray(0, at), randomBytes(n % 5), bytes.subarray(at + 2)])),
      );
      await store.commit((tx) => saveContents(tx, 'main', [{ before: states[n - 1], after: states[n] }]));
    }
    for (const { hash, bytes } of states)
      expect((await loadContent(store, 'main', hash)).equals(bytes)).toBe(true);
    const [{ size }] = await store.all('SELECT sum(length(bytes)) AS size FROM contents');
    expect(size).toBeLessThan(1_000_000);
    await expect(loadContent(store, 'other', states[0].hash)).rejects.toMatchObject({ code: 'not-found' });
  });

  it('lets go of old events, outputs and contents, but of no receipt and nothing that a question needs', async () => {
    const { runtime, session, raw, question, runs } = await setUp(
      { rules: allowProbe },
      { execute: () => 'x'.repeat(9000) },
    );
    const { receipt } = await session.call('probe', {}, { callId: 'c' });
    const done = await runtime.openSession();
    await done.setMode('full-access');
    await done.call('write_file', { path: 'old', content: 'old' });
    session.call('write_file', { path: 'asked', content: 'asked' });
    const { preview } = await question();
    const store = await raw();
    await applyRetention(store, { eventsMs: -1000, outputsMs: -1000, checkpointsMs: -1000 });

    expect(await store.all('SELECT seq FROM events')).toEqual([]);
    expect(await store.all('SELECT hash FROM contents')).toEqual([{ hash: preview.files[0].after }]);
    expect(await session.call('probe', {}, { callId: 'c' })).toMatchObject({
      receipt: { id: receipt.id },
      text: 'x'.repeat(200),
    });
    expect([runs.length, (await runtime.audit.verify()).intact]).toEqual([1, true]);
  });

  describe('audit', () => {
    async function withRows() {
      const made = await setUp();
      const { session, answer } = made;
      const denied = session.call('probe');
      await answer({ decision: 'deny', reason: '=cmd|" /C calc"!A0 \0 \ud800' });
      await denied;
      await session.grant(allowProbe, 'session');
      await session.call('probe');
      await session.setMode('plan');
      return made;
    }

    it('has a row for each decision, outcome, rule and mode, to filter and page', async () => {
      const { audit } = (await withRows()).runtime;
      expect((await audit.list()).rows.reverse()).toMatchObject([
        {
          kind: 'decision',
          tool: 'probe',
          verdict: 'deny',
          by: 'local',
          outcome: 'denied',
          digest: expect.stringMatching(/^\w{64}$/),
        },
        { kind: 'rule', rule: allowProbe[0], by: 'local' },
        { kind: 'decision', verdict: 'allow', rule: allowProbe[0], outcome: 'started' },
        { kind: 'outcome', outcome: 'done' },
        { kind: 'mode', summary: 'Set the mode to plan' },
      ]);
      const numbers = async (filter) => (await audit.list(filter)).rows.map((row) => row.seq);
      expect(await numbers({ text: 'USE', verdict: 'allow' })).toEqual([4, 3]);
      expect(await numbers({ text: '%' })).toEqual([]);
      expect(await numbers({ since: Date.now() + 1000 })).toEqual([]);
      expect(await numbers({ before: (await audit.list({ limit: 2 })).next })).toEqual([3, 2, 1]);
      expect(await audit.verify()).toMatchObject({ intact: true, rows: 5 });
    });

    it('exports text that looks like a formula as text', async () => {
      const { audit } = (await withRows()).runtime;
      const exported = async (format) => (await Array.fromAsync(audit.export(format))).join('');
      expect(await exported('csv')).toContain(`"'=cmd|"" /C calc""!A0`);
      expect(
        (await exported('jsonl'))
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
      ).toEqual((await audit.list()).rows);
    });

    it.each([
      ["UPDATE audit SET verdict = 'allow' WHERE seq = 1", 'Row 1 was altered.'],
      ['DELETE FROM audit WHERE seq = 3', 'Row 3 was removed.'],
      ['DELETE FROM audit WHERE seq = 5', 'Row 5 was removed.'],
      ['DELETE FROM audit', 'Row 1 was removed.'],
    ])('finds %s', async (sql, problem) => {
      const { runtime, raw } = await withRows();
      await (await raw()).run(sql);
      expect(await runtime.audit.verify()).toMatchObject({ intact: false, problem });
    });
  });
});
