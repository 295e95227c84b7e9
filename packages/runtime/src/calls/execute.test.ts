import { trace } from '@opentelemetry/api';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { fixture } from '../../../../test/support/fixture.ts';
import { allowProbe, probe } from '../../../../test/support/probe.ts';

async function allowed(definition = {}, options = {}) {
  const { tool, runs } = probe(definition);
  return { runs, ...(await fixture({ tools: [tool], rules: allowProbe, ...options })) };
}

/** A tool that ignores its signal, and ends when the test says. */
async function stubborn(definition = {}, options = {}) {
  const started = Promise.withResolvers();
  const finish = Promise.withResolvers();
  const execute = ({ signal, progress }) => {
    progress('half way');
    started.resolve(signal);
    return finish.promise;
  };
  return {
    started: started.promise,
    finish: finish.resolve,
    ...(await allowed({ execute, ...definition }, options)),
  };
}

describe('output', () => {
  it.each([
    ['throws', () => JSON.parse('{'), 'tool-failed'],
    ['returns nothing', () => undefined, 'invalid-output'],
    ['breaks its schema', () => ({ text: '', data: { total: 'one' } }), 'invalid-output'],
  ])('a tool that %s fails its call', async (_, execute, code) => {
    const { session } = await allowed({ execute, output: z.object({ total: z.number() }) });
    expect(await session.call('probe')).toMatchObject({ status: 'failed', error: { code } });
  });

  it('is cut at 100 KB between characters, with a note', async () => {
    const { session } = await allowed({ execute: () => '😀'.repeat(50_000) });
    const { text } = await session.call('probe');
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(100_000);
    expect(text).toMatch(/^(😀)+\n\[Cut: \d+ more bytes/u);
  });

  it('that is large stays out of history, and whole in the call', async () => {
    const { session } = await allowed({ execute: () => ({ text: 'x'.repeat(9000), data: [1] }) });
    await session.call('probe', {}, { callId: 'c' });
    expect((await session.history()).calls).toMatchObject([
      { partial: true, result: { text: 'x'.repeat(200) } },
    ]);
    expect((await session.getCall('c')).result).toMatchObject({ text: 'x'.repeat(9000), data: [1] });
  });
});

describe.each(['external', 'read'])('a running call with the side effect %s', (sideEffect) => {
  it('ends at its deadline, and its late result changes nothing', async () => {
    const { session, started, finish } = await stubborn({ sideEffect, timeoutMs: 30 });
    const result = await session.call('probe', {}, { callId: 'c' });
    expect(result).toMatchObject({ status: 'timed-out', text: expect.stringMatching(/half way/) });
    expect((await started).aborted).toBe(true);
    finish('too late');
    await expect.poll(async () => (await session.audit({ kind: 'late' })).rows).toHaveLength(1);
    expect(await session.call('probe', {}, { callId: 'c' })).toEqual(result);
  });

  it('shows as running, and is cancelled by its signal', async () => {
    const { session, started } = await stubborn({ sideEffect });
    const controller = new AbortController();
    const result = session.call('probe', {}, { callId: 'c', signal: controller.signal });
    await started;
    await expect.poll(async () => (await session.getCall('c'))?.status).toBe('running');
    controller.abort();
    expect([(await result).status, (await started).aborted]).toEqual(['cancelled', true]);
    expect((await session.audit()).rows.map((row) => row.outcome)).toEqual(['cancelled', 'started']);
  });
});

it('runs nothing for a signal that has already fired', async () => {
  const { session, runs } = await allowed();
  expect((await session.call('probe', {}, { signal: AbortSignal.abort() })).status).toBe('cancelled');
  expect(runs).toEqual([]);
});

it('lets a running call finish within the grace of a shutdown, and cancels it after', async () => {
  const first = await stubborn();
  const second = await stubborn();
  const results = [first.session.call('probe'), second.session.call('probe')];
  await Promise.all([first.started, second.started]);
  const closed = [first.runtime.close({ graceMs: 60_000 }), second.runtime.close({ graceMs: 0 })];
  first.finish('in time');
  await Promise.all(closed);
  expect((await Promise.all(results)).map(({ status }) => status)).toEqual(['done', 'cancelled']);
  expect((await first.session.call('probe')).error.code).toBe('closed');
});

it("stops a user's calls on a panic, and blocks more until they resume", async () => {
  const { runtime, session, started, finish, question } = await stubborn();
  const other = await runtime.openSession();
  const stranger = await runtime.openSession({ owner: 'stranger' });
  const open = [other.call('probe'), session.call('write_file', { path: 'f', content: '' })];
  await Promise.all([started, question()]);
  await session.panic();
  expect((await Promise.all(open)).map(({ status }) => status)).toEqual(['cancelled', 'cancelled']);
  finish('ran');
  expect([(await other.call('probe')).status, (await stranger.call('probe')).status]).toEqual([
    'denied',
    'done',
  ]);
  await session.resume();
  expect((await other.call('probe')).status).toBe('done');
});

it('runs the newest version unless the call names another', async () => {
  const tools = [2, 10, 1].map((version) => probe({ version, execute: () => `v${version}` }).tool);
  const { session } = await fixture({ tools, rules: allowProbe });
  expect([await session.call('probe'), await session.call('probe@2')]).toMatchObject([
    { text: 'v10', receipt: { version: '10' } },
    { text: 'v2', receipt: { version: '2' } },
  ]);
});

it('caches by input, session and state version, and only after the verdict', async () => {
  let version = 'a';
  const { runtime, session, runs } = await allowed({
    sideEffect: 'read',
    cache: { ttlMs: 60_000, stateVersion: () => version },
  });
  const cached = async (from, n) => (await from.call('probe', { n })).receipt.cached ?? false;
  expect([await cached(session, 1), await cached(session, 1), await cached(session, 2)]).toEqual([
    false,
    true,
    false,
  ]);
  expect(await cached(await runtime.openSession(), 1)).toBe(false);
  version = 'b';
  expect([await cached(session, 1), runs.length]).toEqual([false, 4]);
  await session.grant([{ action: 'deny', tool: 'probe' }], 'session');
  expect((await session.call('probe', { n: 1 })).status).toBe('denied');
  expect(() => probe({ cache: { ttlMs: 1 } })).toThrow(/only tools that just read/);
});

it('keeps a tool or its guide switched off across a restart, and the host has the last word', async () => {
  const { runtime, session, open, runs } = await allowed(
    { guide: 'Use it well.' },
    { disabledTools: ['run_command'] },
  );
  await session.switchTool('probe', { enabled: false });
  await session.switchTool('read_file', { guideEnabled: false });
  await expect(session.switchTool('run_command', { enabled: true })).rejects.toThrow(/host/);
  await runtime.close();
  const next = await (await open()).runtime.openSession();
  const off = (key: string) => next.tools().flatMap((tool) => (tool[key] ? [] : tool.name));
  expect([off('enabled'), off('guideEnabled')]).toEqual([['run_command', 'probe'], ['read_file']]);
  expect([(await next.call('probe')).status, runs]).toEqual(['denied', []]);
});

it('makes each call a log line and a span, with neither its input nor its output', async () => {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(
    new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }),
  );
  onTestFinished(() => trace.disable());
  const lines = [];
  const { session } = await allowed({}, { logger: { info: (fields) => lines.push(fields), error() {} } });
  await session.call('probe', { n: 1 }, { callId: 'c' });
  expect(lines).toEqual([
    { sessionId: 'main', callId: 'c', tool: 'probe', status: 'done', durationMs: expect.any(Number) },
  ]);
  expect(exporter.getFinishedSpans()).toMatchObject([
    { name: 'execute_tool probe', attributes: { 'gen_ai.tool.call.id': 'c', 'countersign.status': 'done' } },
  ]);
});
