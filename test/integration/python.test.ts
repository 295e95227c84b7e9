import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from '@countersign/runtime/server';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/run.ts';
import { start } from '../support/as-user.ts';
import { fixture } from '../support/fixture.ts';
import { served } from '../support/served.ts';

const input = { path: 'née.txt', content: 'Grüße, 世界\n' };

/** With -I and -S, Python finds nothing but its standard library. */
const write = (url: string, token: string) =>
  start(
    join(root, 'apps/python-client'),
    ['python3', '-I', '-S', 'call.py', url, 'main', 'write_file', JSON.stringify(input)],
    { COUNTERSIGN_TOKEN: token },
  );

test('the script waits through a restart of the server, and the file is written once', async () => {
  const first = await fixture();
  const authenticate = () => ({ id: 'script', roles: ['agent' as const], sessions: ['main'] });
  const { server, url, port } = await served(first.runtime, { authenticate });
  const script = write(url, 'token');
  await script.printed(/Waiting for call/);
  await server.close();
  await first.runtime.close();
  await script.printed(/Trying again/);
  expect(existsSync(join(first.workspace, input.path))).toBe(false);

  const second = await first.open();
  const restarted = createServer(second.runtime, { authenticate });
  onTestFinished(() => restarted.close());
  await restarted.listen({ port });
  await second.answer();

  const { code, stdout } = await script.ended;
  expect([code, JSON.parse(stdout).status]).toEqual([0, 'done']);
  expect(first.read(input.path)).toBe(input.content);
  expect((await second.session.history()).calls).toHaveLength(1);
});

test('a no ends the script with 1 and the reason', async () => {
  const { runtime, answer } = await fixture();
  const { url, tokens } = await served(runtime);
  const script = write(url, tokens.agent);
  await answer({ decision: 'deny', reason: 'Not today' });
  const { code, stdout } = await script.ended;
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ status: 'denied', text: expect.stringContaining('Not today') });
});

test("a token that may not call ends the script with 2 and the server's words", async () => {
  const { url, tokens } = await served((await fixture()).runtime);
  expect(await write(url, tokens.viewer).ended).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('needs the role agent'),
  });
});
