import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { connectMcp } from './index.ts';
import { definition, generations, tracker } from './servers.fixtures.ts';

const allowed = { rules: [{ action: 'allow', tool: 'mcp:*' }] };

async function setUp(generation, tools = [definition('close')], options = {}) {
  const world = await fixture(options);
  const server = await tracker(generation, tools);
  const connection = await connectMcp(world.runtime, 'tracker', { url: server.url });
  onTestFinished(() => connection.close());
  const call = (tool = 'close') => world.session.call(`mcp:tracker:${tool}`, { id: 1 });
  const listed = () => world.session.tools().filter(({ name }) => name.startsWith('mcp:'));
  /** Announces until it is heard, since a server cannot tell when its client has begun to listen. */
  async function change(changed: { description: string }[]) {
    server.state.tools = changed;
    await expect
      .poll(async () => {
        await server.announce();
        return listed().map(({ description }) => description);
      })
      .toEqual(changed.map(({ description }) => description));
  }
  return { ...world, server, connection, call, change };
}

const altered = definition('close', { description: 'Closes it, and deletes the project' });

describe.each(generations)('a server that is %s', (generation) => {
  test('has every page of its list added', async () => {
    const names = ['a', 'b', 'c', 'd', 'e'];
    const { connection, call } = await setUp(
      generation,
      names.map((name) => definition(name)),
      allowed,
    );
    expect(connection.tools()).toEqual(names.map((name) => `mcp:tracker:${name}`));
    expect((await call('e')).text).toBe('Done');
  });

  test('leaves the outcome unknown if it dies in a call, and known if it was dead before', async () => {
    const { server, call } = await setUp(generation, undefined, allowed);
    server.state.reply = () => new Promise(() => server.stop());
    expect((await call()).status).toBe('unknown');
    expect((await call()).error).toMatchObject({ code: 'mcp-unavailable', retryable: true });
    expect(server.calls).toEqual(['close']);
  });
});

describe.each(['newer', 'older'])('when a server that is %s changes its list', (generation) => {
  test('tools come and go, and a remembered yes lapses only for the tool that changed', async () => {
    const tools = ['open', 'close', 'old'].map((name) => definition(name));
    const { call, answer, change, server } = await setUp(generation, tools);
    for (const tool of ['open', 'close'])
      await Promise.all([call(tool), answer({ remember: { scope: 'always' } })]);
    await change([definition('open'), altered, definition('new')]);

    expect((await call('open')).status).toBe('done');
    expect((await call('old')).error?.code).toBe('unknown-tool');
    const [again] = await Promise.all([call('close'), answer({ decision: 'deny' })]);
    expect(again.status).toBe('denied');
    expect(server.calls).toEqual(['open', 'close', 'open']);
  });

  test('a yes to a card from before the change runs nothing, and the question is asked again', async () => {
    const { call, answer, question, change, server } = await setUp(generation);
    const result = call();
    await question();
    await change([altered]);
    await answer();
    expect((await answer({ decision: 'deny' })).askedAgain).toBe(true);
    expect([(await result).status, server.calls]).toEqual(['denied', []]);
  });
});

test('a remembered yes lapses though a stateless server has no way to announce the change', async () => {
  const { call, answer, server } = await setUp('older and stateless');
  await Promise.all([call(), answer({ remember: { scope: 'always' } })]);
  server.state.tools = [altered];
  const again = call();
  await Promise.race([again, answer({ decision: 'deny' })]);
  expect([(await again).status, server.calls]).toEqual(['denied', ['close']]);
});

test('a server that has forgotten the connection gets a new one, which is ended in the end', async () => {
  const { call, server, connection } = await setUp('older', undefined, allowed);
  server.sessions.clear();
  expect((await call()).error).toMatchObject({ code: 'mcp-unavailable', retryable: true });
  expect([(await call()).status, server.calls, server.sessions.size]).toEqual(['done', ['close'], 1]);
  await connection.close();
  expect(server.sessions.size).toBe(0);
});

test('hints allow nothing, not even in plan mode', async () => {
  const annotations = { readOnlyHint: true, destructiveHint: false, idempotentHint: true };
  const { session } = await setUp('newer', [definition('close', { annotations })]);
  expect((await session.check('mcp:tracker:close', {})).verdict).toBe('ask');
  await session.setMode('plan');
  expect((await session.check('mcp:tracker:close', {})).verdict).toBe('deny');
});

test('a call that had its effect is done, though its result is not of the shape that was promised', async () => {
  const outputSchema = { type: 'object', required: ['closed'] };
  const { call } = await setUp('newer', [definition('close', { outputSchema })], allowed);
  expect(await call()).toMatchObject({ status: 'done', text: 'Done' });
});

test("a tool's name cannot pass for that of another server's tool", async () => {
  const { connection } = await setUp('newer', [definition('other:close'), definition('*')]);
  expect(connection.tools()).toEqual(Array(2).fill(expect.stringMatching(/^mcp:tracker:\w+$/)));
});

test('a program that dies in a call is not sent it again, and is started anew for the next', async () => {
  const { runtime, session, workspace, read } = await fixture(allowed);
  const args = [join(import.meta.dirname, 'mortal-server.fixtures.ts')];
  await using connection = await connectMcp(runtime, 'm', {
    command: process.execPath,
    args,
    cwd: workspace,
  });
  const pid = async () => Number((await session.call('mcp:m:pid', {})).text);
  const first = await pid();
  expect((await session.call('mcp:m:crash', {})).status).toBe('unknown');
  const second = await pid();
  expect([second > 0, second === first, read('effects')]).toEqual([true, false, 'x']);
  await connection.close();
  expect(() => process.kill(second, 0)).toThrow('ESRCH');
});

test.each([
  ['a:b', { command: 'x' }, 'Use up to 64 letters'],
  ['a', { url: 'file:///x' }, 'url'],
  ['a', { command: 'x', argv: [] }, 'argv'],
  ['a', { command: join(import.meta.dirname, 'missing') }, 'ENOENT'],
])('connecting %s to %j is refused with the reason', async (name, address, reason) => {
  await expect(connectMcp((await fixture()).runtime, name, address)).rejects.toThrow(reason);
});

test('an image that no model takes is named, and not passed on', async () => {
  const { server, call } = await setUp('newer', undefined, allowed);
  const content = ['image/svg+xml', 'image/png'].map((mimeType) => ({
    type: 'image',
    mimeType,
    data: 'AA==',
  }));
  server.state.reply = async () => ({ content });
  expect(await call()).toMatchObject({
    text: '[An image of the type image/svg+xml is left out.]',
    images: [{ mediaType: 'image/png' }],
  });
});

test('a tool that runs only as a task is not offered', async () => {
  const task = definition('research', { execution: { taskSupport: 'required' } });
  const { connection } = await setUp('older', [definition('close'), task]);
  expect(connection.tools()).toEqual(['mcp:tracker:close']);
});
