import { type ClientOptions, createClient } from '@countersign/react/client';
import { createServer } from '@countersign/runtime/server';
import { expect, onTestFinished, test } from 'vitest';
import { fixture } from '../support/fixture.ts';
import { served } from '../support/served.ts';

function connected(options: Omit<ClientOptions, 'sessionId'>) {
  const client = createClient({ sessionId: 'main', ...options });
  const release = client.connect();
  onTestFinished(release);
  const reaches = (status: string) => expect.poll(() => client.get('connection').status).toBe(status);
  return { client, release, reaches };
}

const write = (path: string) => ['write_file', { path, content: 'text' }] as const;

test('the client resumes with what it missed, asks for a token anew, and keeps no request for later', async () => {
  const { runtime, session, question, answer } = await fixture();
  const first = await served(runtime);
  let token = first.tokens.approver;
  const { client, reaches } = connected({ url: `${first.url}/`, token: async () => token });
  expect(await client.request('approvals.list', {})).toEqual([]);

  const done = session.call(...write('a.txt'));
  await expect.poll(() => client.get('pending').length).toBe(1);
  await first.server.close();
  await reaches('offline');
  await expect(client.request('approvals.list', {})).rejects.toMatchObject({ code: 'offline' });

  const events: string[] = [];
  client.onEvent((event) => event.type === 'call' && events.push(event.call.status));
  await answer();
  await done;
  session.call(...write('b.txt'));
  const { id } = await question();
  const second = createServer(runtime);
  onTestFinished(() => second.close());
  token = second.tokens.approver;
  await second.listen({ port: first.port });

  await reaches('open');
  expect(events).toEqual(expect.arrayContaining(['done', 'waiting']));
  expect(client.get('pending').map((approval) => approval.id)).toEqual([id]);
  expect(client.get('timeline')).toHaveLength(2);
});

test("a wrong token is refused with the server's reason, and a refused request leaves the connection open", async () => {
  const { url, tokens } = await served((await fixture()).runtime);
  const stranger = connected({ url, token: 'wrong' }).client;
  await expect(stranger.request('approvals.list', {})).rejects.toMatchObject({ code: 'unauthenticated' });
  expect(stranger.get('connection')).toMatchObject({ status: 'refused', error: { code: 'unauthenticated' } });

  const viewer = connected({ url, token: tokens.viewer }).client;
  await expect(viewer.request('mode.set', { mode: 'plan' })).rejects.toMatchObject({ code: 'forbidden' });
  expect(viewer.get('connection')).toMatchObject({ status: 'open', principal: { roles: ['viewer'] } });
});

test('the list of sessions follows those that wait, and the last release disconnects', async () => {
  const { runtime } = await fixture();
  const { url, tokens } = await served(runtime);
  const { client, release, reaches } = connected({ url, token: tokens.approver });
  await client.request('sessions.list', {});
  (await runtime.openSession({ id: 'other' })).call(...write('a.txt'));
  await expect.poll(() => client.get('sessions').find(({ id }) => id === 'other')?.waiting).toBe(1);

  const again = client.connect();
  release();
  expect(await client.request('approvals.list', {})).toEqual([]);
  again();
  await reaches('offline');
});
