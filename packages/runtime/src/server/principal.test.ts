import { mkdirSync } from 'node:fs';
import { requests } from '@countersign/protocol';
import { expect, it } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { allowProbe, probe } from '../../../../test/support/probe.ts';
import { served } from '../../../../test/support/served.ts';
import { bearerToken } from './index.ts';

async function twoUsers(limits = {}) {
  const logged = [];
  const made = await fixture({
    tools: [probe().tool],
    logger: { info() {}, error: (fields) => logged.push(fields.error) },
  });
  const principals = {
    guest: { id: 'guest', roles: ['approver'], sessions: ['a'] },
    both: { id: 'both', roles: ['agent', 'approver'] },
  };
  for (const user of ['a', 'b']) {
    const workspace = `${made.root}/${user}`;
    mkdirSync(workspace);
    principals[user] = { id: user, roles: ['approver'], workspace };
    principals[`${user}-agent`] = { id: `${user}-agent`, roles: ['agent'], owner: user, workspace };
  }
  const authenticate = (request: Request) => {
    if (bearerToken(request) === 'broken') throw new Error('The login service is down');
    return principals[bearerToken(request) ?? request.headers.get('cookie')];
  };
  const server = await served(made.runtime, { authenticate, limits });
  await server.post(
    'a-agent',
    'calls.submit',
    { tool: 'write_file', input: { path: 'f', content: 'secret' }, waitMs: 0 },
    'a',
  );
  const [approval] = (await server.post('a', 'approvals.list', {}, 'a')).body;
  return { ...made, ...server, principals, approval, logged };
}

it("refuses every request on another user's session, whatever its input", async () => {
  const { post } = await twoUsers();
  for (const [name, { roles, sessionless }] of Object.entries(requests)) {
    if (sessionless) continue;
    const { status, body } = await post(roles.includes('approver') ? 'b' : 'b-agent', name, {}, 'a');
    expect([name, status, body.error.message]).toEqual([name, 403, 'This credential has no session a.']);
  }
});

it("keeps a user's sessions, events, rules, audit rows and diffs from another", async () => {
  const { post, connect, approval } = await twoUsers();
  const b = await connect('b');
  b.send({ type: 'subscribe', sessionId: 'a' });
  b.send({ type: 'subscribe', sessionId: 'b' });
  await expect.poll(() => b.frames.map((frame) => frame.type)).toEqual(['welcome', 'error', 'snapshot']);
  expect(await b.request('sessions.list')).toMatchObject([
    { id: 'b', workspace: expect.stringMatching(/\/b$/) },
  ]);

  const answer = { approvalId: approval.id, answer: { digest: approval.digest, decision: 'allow' } };
  await expect(b.request('approvals.answer', answer, 'b')).rejects.toMatchObject({ code: 'not-found' });
  const { path, before, after } = approval.preview.files[0];
  expect((await post('a', 'diff.rows', { path, before, after }, 'a')).status).toBe(200);
  await expect(b.request('diff.rows', { path, before, after }, 'b')).rejects.toMatchObject({
    code: 'not-found',
  });

  await post('a', 'rules.add', { rules: allowProbe, scope: 'always', confirmed: true }, 'a');
  await post('a', 'panic.set', { stopped: true }, 'a');
  expect([await b.request('rules.list', {}, 'b'), (await b.request('audit.list', {}, 'b')).rows]).toEqual([
    [],
    [],
  ]);
  expect((await b.request('calls.check', { tool: 'probe' }, 'b')).verdict).toBe('ask');
  expect(JSON.stringify(b.frames)).not.toMatch(/panic|secret|"id":"a"/);
});

it("lets a guest answer, but not reach the owner's other sessions", async () => {
  const { post, approval } = await twoUsers();
  const answer = (remember) =>
    post(
      'guest',
      'approvals.answer',
      { approvalId: approval.id, answer: { digest: approval.digest, decision: 'allow', remember } },
      'a',
    );
  expect((await answer({ scope: 'always' })).status).toBe(403);
  expect((await post('guest', 'rules.add', { rules: allowProbe, scope: 'workspace' }, 'a')).status).toBe(403);
  expect((await post('guest', 'tools.switch', { tool: 'probe', enabled: false }, 'a')).status).toBe(403);
  expect((await answer({ scope: 'session' })).status).toBe(200);
});

it('takes a hook that throws, or an agent that could answer, as no login', async () => {
  const { post, logged } = await twoUsers();
  expect([(await post('broken', 'rules.list')).status, (await post('both', 'rules.list')).status]).toEqual([
    401, 401,
  ]);
  expect(logged).toEqual([
    'The login service is down',
    expect.stringMatching(/agent cannot also be an approver/),
  ]);
});

it('closes the socket of a cookie login that has ended', async () => {
  const { connect, principals } = await twoUsers({ recheckMs: 200 });
  const client = await connect(undefined, { headers: { cookie: 'a' } });
  expect(client.frames[0].principal.id).toBe('a');
  delete principals.a;
  await client.closed;
  expect(client.frames.at(-1).error.code).toBe('unauthenticated');
});
