// A route handler cannot hold a WebSocket, so Next runs on a server of our own.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtempDisposable, writeFile } from 'node:fs/promises';
import { createServer as createHttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { personStopped, toAiTools } from '@countersign/adapters/ai-sdk';
import { createRuntime } from '@countersign/runtime';
import { createServer } from '@countersign/runtime/server';
import { stepCountIs } from 'ai';
import next from 'next';
import { accountOf, accounts, passwordOf } from './lib/login.ts';
import { heading, model } from './lib/model.ts';

process.env.LOGIN_SECRET ??= randomBytes(32).toString('base64url');

// Everything starts afresh each time. A real app keeps its `dataDir`.
await using notes = await mkdtempDisposable(join(tmpdir(), 'notes-'));
await using data = await mkdtempDisposable(join(tmpdir(), 'notes-data-'));
const runtime = await createRuntime({
  workspace: notes.path,
  dataDir: data.path,
  // People write their own rules, so what keeps them out of each other's folders must not be a rule.
  authorize: ({ effects, workspace }) =>
    effects.every((effect) => 'realPath' in effect && effect.realPath.startsWith(workspace + sep)),
});

// Each account owns one session, in a folder of its own.
for (const account of accounts) {
  const workspace = join(notes.path, account);
  await mkdir(workspace);
  await writeFile(join(workspace, 'notes.md'), heading);
  await runtime.openSession({ id: account, owner: account, workspace });
}

globalThis.assistantFor = async (account, turnId) => ({
  model,
  tools: toAiTools(await runtime.openSession({ id: account }), { only: ['read_file', 'edit_file'], turnId }),
  stopWhen: [stepCountIs(10), personStopped],
});

const server = createServer(runtime, {
  async authenticate(request) {
    const account = await accountOf(request);
    return account && { id: account, roles: ['approver'], sessions: [account] };
  },
});

const app = next({ dir: import.meta.dirname });
await app.prepare();
const pages = app.getRequestHandler();

const prefix = '/countersign';
const http = createHttpServer((request, response) => {
  if (!request.url?.startsWith(`${prefix}/`)) return pages(request, response);
  request.url = request.url.slice(prefix.length);
  return server.handler(request, response);
});
server.attach(http, { prefix });
await once(http.listen(Number(process.env.PORT ?? 4300), '127.0.0.1'), 'listening');

console.log(`Open http://127.0.0.1:${(http.address() as AddressInfo).port}`);
for (const account of accounts) console.log(`  ${account}  ${passwordOf(account)}`);
console.log(`The notes are in ${notes.path}`);

await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await server.close();
await runtime.close();
http.close().closeAllConnections();
await app.close();
