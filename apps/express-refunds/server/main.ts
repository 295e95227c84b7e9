import { once } from 'node:events';
import { mkdtempDisposable } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime } from '@countersign/runtime';
import { bearerToken, createServer, type Principal } from '@countersign/runtime/server';
import express from 'express';
import { accountOf, apiKey, isApiKey, login, passwords } from './login.ts';
import { orders } from './orders.ts';
import { refundOrder } from './refund-order.ts';

// The orders start afresh each time, so the approvals do too. A real shop keeps its `dataDir`.
await using workspace = await mkdtempDisposable(join(tmpdir(), 'refunds-workspace-'));
await using data = await mkdtempDisposable(join(tmpdir(), 'refunds-data-'));

const runtime = await createRuntime({
  workspace: workspace.path,
  dataDir: data.path,
  tools: [refundOrder],
  authorize: ({ tool }) => tool === refundOrder.name || 'This shop offers only refund_order.',
  signers: { notRequester: true },
});
const desk = await runtime.openSession({ id: 'refunds', owner: 'shop' });

/** Gives the shop's people and programs their roles. It sees every request and every socket. */
function authenticate(request: Request): Principal | undefined {
  const sessions = [desk.id];
  if (isApiKey(bearerToken(request))) return { id: 'support-agent', roles: ['agent'], sessions };
  const account = accountOf(request.headers.get('cookie'));
  return account && { id: account, roles: [account === 'supervisor' ? 'approver' : 'viewer'], sessions };
}
const server = createServer(runtime, { authenticate });

const app = express();
app.use(express.json());
app.use('/countersign', server.handler);
app.use('/api/login', login);
app.use('/api', (request, response, next) => {
  response.locals.account = accountOf(request.headers.cookie);
  return response.locals.account ? next() : response.status(401).json({ error: 'Sign in first.' });
});
app.get('/api/orders', (_, response) => response.json(orders));
app.post('/api/refunds', async (request, response) => {
  // The request returns at once. The call goes on waiting, and the page follows it over the socket.
  const options = { requestedBy: { id: response.locals.account }, waitMs: 0 };
  response.json(await desk.call(refundOrder.name, request.body, options));
});
app.use(express.static(join(import.meta.dirname, '../dist')));

const http = app.listen(Number(process.env.PORT ?? 4200), '127.0.0.1');
server.attach(http, { prefix: '/countersign' });
await once(http, 'listening');

console.log(`Open http://127.0.0.1:${(http.address() as AddressInfo).port}
  clerk       ${passwords.clerk}
  supervisor  ${passwords.supervisor}
  API key     ${apiKey}`);

await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await server.close();
await runtime.close();
http.close().closeAllConnections();
