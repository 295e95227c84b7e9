import { createServer, type ServerOptions } from '@countersign/runtime/server';
import { onTestFinished } from 'vitest';
import { connect } from './socket.ts';

/** A runtime behind a real server on loopback, until the test ends. */
export async function served(runtime, options: ServerOptions = {}) {
  const server = createServer(runtime, options);
  const { url, port } = await server.listen();
  onTestFinished(() => server.close());

  async function post(token: string, name: string, input: unknown = {}, sessionId = 'main', headers = {}) {
    const response = await fetch(`${url}/sessions/${encodeURIComponent(sessionId)}/${name}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
      body: JSON.stringify(input),
    });
    return { status: response.status, body: await response.json() };
  }
  return {
    server,
    url,
    port,
    tokens: server.tokens,
    post,
    connect: (token?: string, more?) => connect(url, token, more),
  };
}
