import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { fixture } from '../../../../test/support/fixture.ts';
import { httpTool } from './index.ts';

const token = 'tok/en-9f8e7d';
type Respond = (request: IncomingMessage, response: ServerResponse) => unknown;

async function shop(respond: Respond, definition = {}, options = {}) {
  const requests: { url?: string; headers: IncomingMessage['headers']; body: string }[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await text(request) });
    respond(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  const tool = httpTool({
    name: 'refund',
    description: 'Refund an order',
    method: 'POST',
    url: `http://${host}/orders/{id}/refunds?shop=north`,
    input: z.object({ id: z.string(), cents: z.int().optional(), shop: z.string().optional() }),
    credentials: { headers: { authorization: `Bearer ${token}` } },
    ...definition,
  });
  return { ...(await fixture({ tools: [tool], mode: 'full-access', ...options })), requests, host, server };
}

const ok: Respond = (_, response) => response.end('{"ok":true}');

test('the card shows the request, and credentials are fetched and sent only after the yes', async () => {
  const credentials = vi.fn(({ owner }) => ({ headers: { authorization: `Bearer ${owner}-${token}` } }));
  const { session, question, answer, requests, host } = await shop(ok, { credentials }, { mode: 'default' });
  const call = () => session.call('refund', { id: 'a b?#', cents: 5 }, { callId: 'one' });
  const result = call();
  const approval = await question();
  const url = '/orders/a%20b%3F%23/refunds?shop=north';
  expect(approval.preview.fields).toEqual({ request: `POST http://${host}${url}`, body: { cents: 5 } });
  expect(credentials).not.toHaveBeenCalled();
  await answer();
  expect((await result).data).toEqual({ status: 200, body: { ok: true } });
  await call();
  const headers = {
    authorization: `Bearer ${session.owner}-${token}`,
    'idempotency-key': expect.any(String),
  };
  expect(requests).toMatchObject([{ url, body: '{"cents":5}', headers }]);
});

test.each([
  [{ id: '..' }],
  [{ id: '' }],
  [{ id: '../admin' }],
  [{ id: 'a', shop: 'south' }],
  [{ id: 'a', headers: { authorization: 'mine' } }],
])('the input %j cannot change where a request goes', async (input) => {
  const { session, requests } = await shop(ok, { method: 'GET' });
  expect((await session.call('refund', input)).error?.code).toBe('invalid-input');
  expect(requests).toEqual([]);
});

test('a credential that the server echoes reaches neither the model nor the history', async () => {
  const echo: Respond = ({ url, headers }, response) =>
    response.writeHead(401).end(JSON.stringify({ url, bad: headers.authorization?.slice(7) }));
  const credentials = { headers: { authorization: `Bearer ${token}` }, query: { key: 'k+y 9f8e7d' } };
  const { session } = await shop(echo, { credentials });
  const { text, error } = await session.call('refund', { id: 'a' });
  expect(error?.code).toBe('http-error');
  expect(text).toContain('key=[redacted]","bad":"[redacted]"');
  expect(JSON.stringify([await session.history(), await session.audit(), session.tools()])).not.toContain(
    '9f8e7d',
  );
});

test.each([
  ['throws', () => Promise.reject(new Error(token))],
  ['is no header', { headers: { authorization: `${token}\nx` } }],
])('a credential that %s sends nothing and is not told', async (_, credentials) => {
  const { session, requests } = await shop(ok, { credentials });
  const result = await session.call('refund', { id: 'a' });
  expect(result.error?.code).toBe('no-credentials');
  expect(JSON.stringify(result)).not.toContain('9f8e7d');
  expect(requests).toEqual([]);
});

test('a redirect is not followed', async () => {
  const { session, requests } = await shop((_, response) =>
    response.writeHead(307, { location: '/other' }).end(),
  );
  expect((await session.call('refund', { id: 'a' })).text).toContain('Redirects are not followed');
  expect(requests).toHaveLength(1);
});

test('a lost response is unknown, and a refused connection is a failure that may be retried', async () => {
  const { session, server } = await shop(({ socket }) => socket.destroy());
  expect((await session.call('refund', { id: 'a' })).status).toBe('unknown');
  await once(server.close(), 'close');
  expect((await session.call('refund', { id: 'a' })).error).toMatchObject({
    code: 'network',
    retryable: true,
  });
});

test.each([
  ['POST', 504, 'unknown', false],
  ['POST', 409, 'failed', false],
  ['GET', 504, 'failed', true],
])('a %s that is answered with %i ends as %s', async (method, code, status, retryable) => {
  const { session } = await shop((_, response) => response.writeHead(code).end(), { method });
  expect(await session.call('refund', { id: 'a' })).toMatchObject({ status, error: { retryable } });
});

test('too large a response is left out, and the call is still done', async () => {
  const { session } = await shop((_, response) => response.end('x'.repeat(5000)), { maxBytes: 100 });
  expect(await session.call('refund', { id: 'a' })).toMatchObject({
    status: 'done',
    text: expect.stringContaining('larger than 100 bytes'),
  });
});

test.each([
  ['external', 'allow', 'ask'],
  ['external', 'deny', 'deny'],
  ['read', 'allow', 'allow'],
  ['read', 'deny', 'deny'],
])('with sideEffect %s, a rule to %s the host gives %s', async (sideEffect, action, verdict) => {
  const { session } = await shop(
    ok,
    { sideEffect },
    { mode: 'default', rules: [{ action, host: '127.0.0.1' }] },
  );
  expect((await session.check('refund', { id: 'a' })).verdict).toBe(verdict);
});

test.each([
  ['http://shop.test/x', 'not HTTPS'],
  ['https://me:pw@shop.test/x', 'credentials'],
  ['https://shop.test/x?a={id}', 'only in the path'],
  ['https://shop.test/{other}', 'no such field'],
])('the URL %s is refused when the tool is made', (url, cause) => {
  const input = z.object({ id: z.string() });
  expect(() => httpTool({ name: 'x', description: '', method: 'GET', url, input })).toThrow(cause);
});

test('a response is read in the charset that it names', async () => {
  const { session } = await shop((_, response) =>
    response.setHeader('content-type', 'text/plain; charset=ISO-8859-15').end(Buffer.of(0x35, 0xa4)),
  );
  expect((await session.call('refund', { id: 'a' })).text).toBe('HTTP 200\n5€');
});
