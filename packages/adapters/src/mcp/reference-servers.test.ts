import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { expect, onTestFinished, test } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { served } from '../../../../test/support/served.ts';
import { connectMcp } from './index.ts';
import { serveSessions } from './servers.fixtures.ts';

const program = (name: string, ...args: string[]) => ({
  command: process.execPath,
  args: [fileURLToPath(import.meta.resolve(`@modelcontextprotocol/${name}/dist/index.js`)), ...args],
});

test('each tool of the filesystem server is asked about on its own, and runs only with a yes', async () => {
  const { runtime, session, workspace, answer, read } = await fixture();
  await using _ = await connectMcp(runtime, 'files', program('server-filesystem', workspace));
  const path = join(workspace, 'a.txt');
  const write = (content: string) => session.call('mcp:files:write_file', { path, content });

  const refused = write('no');
  expect(await answer({ decision: 'deny' })).toMatchObject({
    summary: 'Use write_file on files',
    preview: { fields: { path, content: 'no' }, hints: expect.arrayContaining(['may destroy data']) },
  });
  expect([(await refused).status, existsSync(path)]).toEqual(['denied', false]);

  const edited = write('theirs');
  await answer({ input: { path, content: 'mine' } });
  expect([(await edited).status, read('a.txt')]).toEqual(['done', 'mine']);

  const remembered = write('one');
  await answer({ remember: { scope: 'session' } });
  await remembered;
  expect([(await write('two')).status, read('a.txt')]).toEqual(['done', 'two']);

  // Neither that rule nor the server's word that it only reads allows another tool.
  const reading = session.call('mcp:files:read_text_file', { path });
  expect((await answer()).preview.hints).toEqual(['only reads']);
  expect(await reading).toMatchObject({ text: 'two', data: { content: 'two' } });

  expect((await session.call('mcp:files:write_file', { path })).error?.code).toBe('invalid-input');
  expect(await session.call('mcp:files:write_file', { path: `${path}/b`, content: '' })).toMatchObject({
    status: 'failed',
    text: expect.stringContaining('ENOTDIR'),
  });
});

/** The package's own HTTP program listens on every interface, so its server is put on loopback here. */
function everythingOverHttp() {
  return serveSessions(() => {
    const { server, cleanup } = createEverything();
    onTestFinished(() => cleanup());
    return server;
  });
}

test.each([
  ['standard streams', async () => program('server-everything', 'stdio')],
  ['Streamable HTTP', async () => ({ url: (await everythingOverHttp()).url })],
])('the everything server gives text, images, links, data and progress over %s', async (_, address) => {
  const { runtime, session } = await fixture({ rules: [{ action: 'allow', tool: 'mcp:all:*' }] });
  await using connection = await connectMcp(runtime, 'all', await address());
  const call = (tool: string, input = {}, options = {}) => session.call(`mcp:all:${tool}`, input, options);

  expect((await call('echo', { message: 'Grüße, 世界' })).text).toBe('Echo: Grüße, 世界');
  expect((await call('get-tiny-image')).images).toEqual([
    { mediaType: 'image/png', data: expect.stringMatching(/^iVBOR/) },
  ]);
  expect((await call('get-resource-links', { count: 1 })).text).toMatch(/\[.+\]\(demo:\/\/.+\)/);
  expect((await call('get-structured-content', { location: 'Chicago' })).data).toHaveProperty('humidity');

  const abort = new AbortController();
  const long = { duration: 60, steps: 600 };
  const { connect, tokens } = await served(runtime);
  const tab = await connect(tokens.viewer);
  tab.send({ type: 'subscribe', sessionId: session.id });
  const running = call('trigger-long-running-operation', long, { signal: abort.signal });
  await expect.poll(() => JSON.stringify(tab.frames)).toContain('1 of 600');
  abort.abort();
  expect((await running).status).toBe('cancelled');
  expect((await call('get-sum', { a: 1, b: 2 })).text).toContain('is 3');

  await connection.close();
  expect((await call('get-sum', { a: 1, b: 2 })).error?.code).toBe('unknown-tool');
});
