import { once } from 'node:events';
import { createServer as createHttpServer, get } from 'node:http';
import { serverFrameSchema } from '@countersign/protocol';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { fixture } from '../../../../test/support/fixture.ts';
import { allowProbe, probe } from '../../../../test/support/probe.ts';
import { served } from '../../../../test/support/served.ts';
import { connect } from '../../../../test/support/socket.ts';
import { createServer } from './index.ts';

async function setUp(serverOptions = {}, options = {}, definition = {}) {
  const { tool, runs } = probe(definition);
  const made = await fixture({ tools: [tool], ...options });
  return { runs, ...made, ...(await served(made.runtime, serverOptions)) };
}

const yes = ({ id, digest }) => ({ approvalId: id, answer: { digest, decision: 'allow' } });
const types = (client) => client.frames.map((frame) => frame.event?.call?.status ?? frame.type);

async function subscribe(client, since?: number) {
  client.send({ type: 'subscribe', sessionId: 'main', since });
  await expect.poll(() => types(client).join()).toMatch(/snapshot|resumed/);
  return client;
}

it('takes a call over HTTP, and one of two answers over sockets', async () => {
  const { tokens, post, connect, question, runs } = await setUp();
  const tabs = await Promise.all([1, 2].map(async () => subscribe(await connect(tokens.approver))));
  const submit = (more = {}) => post(tokens.agent, 'calls.submit', { tool: 'probe', callId: 'c', ...more });
  expect((await submit({ waitMs: 1 })).body.status).toBe('waiting');
  const result = submit();
  const answer = yes(await question());
  const answers = await Promise.allSettled(tabs.map((tab) => tab.request('approvals.answer', answer)));

  expect(answers.map((settled) => settled.reason?.code).sort()).toEqual(['already-answered', undefined]);
  expect([(await result).body.status, runs.length]).toEqual(['done', 1]);
  for (const tab of tabs) {
    await expect
      .poll(() => types(tab))
      .toEqual(['welcome', 'snapshot', 'waiting', 'planning', 'running', 'done']);
    expect(tab.frames.at(-1).event.call.decision.by).toEqual({ id: 'local' });
    for (const frame of tab.frames) expect(serverFrameSchema.parse(frame)).toEqual(frame);
  }
});

describe('refusals', () => {
  it('names what is wrong with a frame, and carries on', async () => {
    const { tokens, connect } = await setUp();
    const client = await connect(tokens.approver);
    client.socket.send('{nope');
    client.send({ type: 'launch' });
    await expect(client.request('calls.teleport')).rejects.toThrow(/no request calls.teleport/);
    await expect(client.request('mode.set', { mode: 'yolo' })).rejects.toThrow(/mode:/);
    await expect(client.request('rules.list', {}, '')).rejects.toThrow(/sessionId/);
    expect(client.frames.slice(1)).toMatchObject([
      { error: { message: expect.stringMatching(/not JSON/) } },
      { error: { code: 'invalid-frame' } },
    ]);
    expect(await client.request('rules.list')).toEqual([]);
  });

  it.each([
    ['a wrong token', { type: 'hello', version: 1, token: 'guess' }, 'unauthenticated'],
    ['no token', { type: 'hello', version: 1 }, 'unauthenticated'],
    ['no hello', { type: 'subscribe', sessionId: 'main' }, 'unauthenticated'],
    ['another version', { type: 'hello', version: 99 }, 'unsupported-version'],
  ])('closes a socket with %s', async (_, frame, code) => {
    const client = await (await setUp()).connect(undefined, { greet: false });
    client.send(frame);
    client.send({ type: 'subscribe', sessionId: 'main' });
    expect([await client.closed, client.frames]).toMatchObject([1008, [{ error: { code } }]]);
  });

  it('lets no agent or viewer answer, change rules or, for an agent, watch', async () => {
    const { tokens, post, connect, session, question, runs } = await setUp();
    session.call('probe');
    const attempts = {
      'approvals.answer': yes(await question()),
      'rules.add': { rules: allowProbe, scope: 'session' },
      'mode.set': { mode: 'full-access', confirmed: true },
    };
    for (const token of [tokens.agent, tokens.viewer]) {
      const client = await connect(token);
      for (const [name, input] of Object.entries(attempts)) {
        await expect(client.request(name, input)).rejects.toThrow(/needs the role approver/);
        expect((await post(token, name, input)).status).toBe(403);
      }
    }
    expect((await post('guess', 'rules.list')).status).toBe(401);
    expect((await post(tokens.approver, 'calls.submit', { tool: 'probe' })).status).toBe(403);
    expect((await post(tokens.agent, 'sessions.snapshot')).status).toBe(403);
    expect([(await session.pending()).length, runs]).toEqual([1, []]);
  });

  it('takes only its own and the listed origins and hosts', async () => {
    const { tokens, post, connect, url } = await setUp({ origins: ['https://app.test'] });
    const from = (origin: string) => post(tokens.viewer, 'rules.list', {}, 'main', { origin });
    for (const origin of ['https://other.test', 'http://127.0.0.1:1', 'null']) {
      expect(await from(origin)).toMatchObject({
        status: 403,
        body: { error: { code: 'forbidden-origin' } },
      });
      await expect(connect(tokens.viewer, { headers: { origin } })).rejects.toThrow(/403/);
    }
    expect([(await from(url)).status, (await from('https://app.test')).status]).toEqual([200, 200]);
    const preflight = await fetch(`${url}/sessions/main/rules.list`, {
      method: 'OPTIONS',
      headers: { origin: 'https://app.test' },
    });
    expect(preflight.headers.get('access-control-allow-origin')).toBe('https://app.test');

    await expect(connect(tokens.viewer, { headers: { host: 'rebound.test' } })).rejects.toThrow(/403/);
    const [response] = await once(get(`${url}/schema`, { headers: { host: 'rebound.test' } }), 'response');
    expect(response.statusCode).toBe(403);
    expect(
      (await post(tokens.viewer, 'rules.list', {}, 'main', { 'content-type': 'text/plain' })).status,
    ).toBe(415);
  });

  it('enforces the second confirmation', async () => {
    const { tokens, post } = await setUp();
    const broad = { rules: [{ action: 'allow', tool: 'run_*' }], scope: 'always' };
    for (const [name, input] of Object.entries({ 'rules.add': broad, 'mode.set': { mode: 'full-access' } })) {
      expect((await post(tokens.approver, name, input)).body.error.code).toBe('confirmation-required');
      expect((await post(tokens.approver, name, { ...input, confirmed: true })).status).toBe(200);
    }
  });

  it('caps frames, rates and sockets', async () => {
    const { tokens, post, connect } = await setUp({
      limits: { frameBytes: 1000, requestsPerSecond: 5, sockets: 2 },
    });
    const large = { tool: 'probe', input: 'x'.repeat(2000) };
    expect((await post(tokens.agent, 'calls.submit', large)).status).toBe(413);
    const [agent, viewer] = [await connect(tokens.agent), await connect(tokens.viewer)];
    await expect(connect(tokens.viewer)).rejects.toThrow(/503/);
    agent.send(large);
    expect(await agent.closed).toBe(1009);
    const burst = await Promise.allSettled(Array.from({ length: 200 }, () => viewer.request('rules.list')));
    expect(new Set(burst.map((settled) => settled.reason?.code))).toEqual(
      new Set([undefined, 'rate-limited']),
    );
  });
});

describe('following a session', () => {
  it('resumes from a number, or gets a snapshot when that number is unknown', async () => {
    const { tokens, connect, session, runtime } = await setUp({}, { rules: allowProbe });
    const { seq } = (await subscribe(await connect(tokens.viewer))).frames[1].snapshot;
    await session.call('probe');
    await (await runtime.openSession()).call('probe');
    expect(types(await subscribe(await connect(tokens.viewer), seq))).toEqual([
      'welcome',
      'done',
      'done',
      'resumed',
    ]);
    expect(types(await subscribe(await connect(tokens.viewer), seq + 1000))).toEqual(['welcome', 'snapshot']);
  });

  it('holds a question in the snapshot however far back it lies', async () => {
    const { tokens, post, session, question } = await setUp({}, { rules: allowProbe });
    session.call('write_file', { path: 'f', content: '' });
    await question();
    await Promise.all(Array.from({ length: 60 }, () => session.call('probe')));
    const { calls, earlier } = (await post(tokens.viewer, 'sessions.snapshot')).body;
    expect([calls.length, calls[0].status, earlier]).toEqual([51, 'waiting', calls[1].position]);
  });

  it('streams output, and gives a latecomer what it missed', async () => {
    const finish = Promise.withResolvers();
    const execute = ({ progress }) => {
      for (const text of ['one ', 'two']) progress(text);
      return finish.promise;
    };
    const { tokens, connect, session } = await setUp({}, { rules: allowProbe }, { execute });
    const streamed = (client) => client.frames.flatMap((frame) => frame.live?.text ?? []);
    const early = await subscribe(await connect(tokens.viewer));
    session.call('probe');
    await expect.poll(() => streamed(early)).toEqual(['one two']);
    const late = await subscribe(await connect(tokens.viewer));
    await expect.poll(() => streamed(late)).toEqual(['one two']);
    finish.resolve('done');
  });

  it('drops a reader that falls too far behind', async () => {
    const { tokens, connect, session } = await setUp({ limits: { backlogBytes: 1000 } });
    const client = await subscribe(await connect(tokens.viewer));
    client.socket.pause();
    for (let n = 0; n < 30; n++) await session.setState('large', `${n}`.repeat(1_000_000));
    client.socket.resume();
    expect(await client.closed).toBe(1006);
    expect(client.frames.length).toBeLessThan(32);
  });

  it('tells of the other sessions that wait', async () => {
    const { tokens, connect, runtime } = await setUp();
    const client = await connect(tokens.approver);
    expect(await client.request('sessions.list')).toMatchObject([{ id: 'main', waiting: 0 }]);
    (await runtime.openSession({ id: 'other' })).call('probe');
    await expect.poll(() => client.frames.at(-1).session).toMatchObject({ id: 'other', waiting: 1 });
  });
});

describe("in a host's server", () => {
  it("mounts under a prefix, beside the host's own routes and socket", async () => {
    const server = createServer((await fixture()).runtime);
    const app = new Hono().route('/api/cs', server.app).get('/api/cs/mine', (c) => c.text('mine'));
    const http = createHttpServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
    const own = new WebSocketServer({ noServer: true });
    http.on('upgrade', (request, stream, head) => {
      if (request.url === '/own') own.handleUpgrade(request, stream, head, (socket) => socket.close(4000));
    });
    server.attach(http, { prefix: '/api/cs/' });
    await once(http.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().then(() => void http.close()));
    const url = `http://127.0.0.1:${http.address().port}`;

    expect(await (await connect(`${url}/api/cs`, server.tokens.viewer)).request('rules.list')).toEqual([]);
    await expect(connect(`${url}/api/cs`, '', { headers: { origin: 'https://other.test' } })).rejects.toThrow(
      /403/,
    );
    expect((await once(new WebSocket(`${url.replace('http', 'ws')}/own`), 'close'))[0]).toBe(4000);
    expect(await (await app.request('https://other.test/api/cs/mine')).text()).toBe('mine');
    expect(Object.keys((await (await fetch(`${url}/api/cs/schema`)).json()).requests)).toContain(
      'calls.submit',
    );
  });

  it('reports its health', async () => {
    const { server, runtime } = await setUp();
    expect((await server.app.request('/health')).status).toBe(200);
    await runtime.close();
    expect((await server.app.request('/health')).status).toBe(503);
  });
});
