import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { Client } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { serveMcp } from './index.ts';

const identity = { name: 'test', version: '1' };
const clients = {
  newer: (options) =>
    new Client(identity, { ...options, versionNegotiation: { mode: { pin: '2026-07-28' } } }),
  older: (options) => new OlderClient(identity, options),
};
const write = { path: 'new.txt', content: 'Grüße\n' };

describe.each(['newer', 'older'] as const)('a client of the %s generation', (generation) => {
  async function setUp(options = {}) {
    const world = await fixture({ files: { 'a.txt': 'one\n' } });
    const [input, output] = [new PassThrough(), new PassThrough()];
    const service = await serveMcp(world.session, { input, output, ...options });
    onTestFinished(() => service.close());
    const onChanged = vi.fn();
    const client = clients[generation]({ listChanged: { tools: { onChanged, debounceMs: 0 } } });
    // The transport is the same on both sides: lines of JSON on two streams.
    await client.connect(new StdioServerTransport(output, input));
    onTestFinished(() => client.close());
    function call(name: string, given: unknown, more = {}) {
      const params = { name, arguments: given };
      return generation === 'newer'
        ? client.callTool(params, more)
        : client.callTool(params, undefined, more);
    }
    const written = () => existsSync(join(world.workspace, write.path));
    return { ...world, client, call, written, service, input, onChanged };
  }

  test('is offered the tools that are switched on, and hears when that changes', async () => {
    const { client, session, call, onChanged } = await setUp({ only: ['read_file', 'write_file'] });
    expect((await client.listTools()).tools).toMatchObject([
      { name: 'read_file', annotations: { readOnlyHint: true }, inputSchema: { required: ['path'] } },
      { name: 'write_file', annotations: { readOnlyHint: false } },
    ]);
    await expect(call('list_directory', {})).rejects.toThrow('There is no tool named list_directory');
    await session.switchTool('write_file', { enabled: false });
    await expect.poll(() => onChanged.mock.lastCall?.[1]?.map(({ name }) => name)).toEqual(['read_file']);
  });

  test('gets results, refusals and failures as text for its model', async () => {
    const { call, answer, written, read } = await setUp();
    const told = (isError: boolean, text: string) => ({
      isError,
      content: [{ type: 'text', text: expect.stringContaining(text) }],
    });
    expect(await call('read_file', { path: 'a.txt' })).toMatchObject(told(false, 'one'));
    expect(await call('read_file', { paht: 'a.txt' })).toMatchObject(told(true, 'paht'));
    const [refused] = await Promise.all([
      call('write_file', write),
      answer({ decision: 'deny', reason: 'Later' }),
    ]);
    expect([refused, written()]).toMatchObject([told(true, 'Later'), false]);
    const [done] = await Promise.all([call('write_file', write), answer()]);
    expect([done, read(write.path)]).toMatchObject([told(false, write.path), write.content]);
  });

  test('does not time out while a person thinks for ten minutes', async () => {
    const { call, answer, session, read } = await setUp();
    const asked = Promise.withResolvers();
    session.subscribe((event) => event.call?.status === 'waiting' && asked.resolve());
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] });
    onTestFinished(() => vi.useRealTimers());
    const onprogress = vi.fn();
    const result = call('write_file', write, { onprogress, resetTimeoutOnProgress: true });
    await asked.promise;
    await vi.advanceTimersByTimeAsync(600_000);
    vi.useRealTimers();
    expect(onprogress.mock.lastCall?.[0].message).toBe(
      'Waiting for an answer in the browser: Create new.txt',
    );
    await answer();
    expect([(await result).isError, read(write.path)]).toEqual([false, write.content]);
  });

  test('that asks for no progress is told to call again, and that joins the same call', async () => {
    const { call, answer, session, question } = await setUp({ patienceMs: 1 });
    const text = async () => (await call('write_file', write)).content[0].text;
    expect([await text(), await text()]).toEqual(Array(2).fill(expect.stringContaining('still open')));
    const { callId } = await question();
    // The store shows the end a moment before it is synced and told to those who wait, so this waits with them.
    await Promise.all([session.call('write_file', write, { callId }), answer()]);
    // By now the model may mean a new call, so it is told that this is the old one.
    expect(await text()).toMatch(/^This is the result of the call that was left open.*new\.txt/s);
    expect((await session.history()).calls).toHaveLength(1);
  });

  test('that times out in spite of progress keeps its question, and is told to call again from then on', async () => {
    const { call, answer, session, question, read } = await setUp({ patienceMs: 1 });
    const onprogress = vi.fn();
    await expect(call('write_file', write, { onprogress, timeout: 20 })).rejects.toThrow('timed out');
    const { callId } = await question();
    expect((await call('write_file', write, { onprogress })).content[0].text).toContain('still open');
    await answer();
    await expect.poll(async () => (await session.getCall(callId)).status).toBe('done');
    expect([(await session.history()).calls.length, read(write.path)]).toEqual([1, write.content]);
  });

  test('takes its question back when it cancels, or goes', async () => {
    const { call, question, session, service, input, written } = await setUp();
    const abort = new AbortController();
    call('write_file', write, { signal: abort.signal }).catch(() => {});
    await question();
    abort.abort();
    await expect.poll(() => session.pending()).toEqual([]);

    call('write_file', write).catch(() => {});
    await question();
    input.end();
    await service.closed;
    expect([await session.pending(), written()]).toEqual([[], false]);
  });
});
