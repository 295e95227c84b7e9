import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Server as OlderServer } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler, legacyStatelessFallback, Server } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';

async function listen(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, stop };
}

/** Streamable HTTP of the older generation, with a server for each session. */
export async function serveSessions(makeServer: () => { connect(transport: unknown): Promise<void> }) {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const listening = await listen(async (request, response) => {
    const id = request.headers['mcp-session-id'];
    if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => void sessions.set(made, transport),
      onsessionclosed: (ended) => void sessions.delete(ended),
    });
    await makeServer().connect(transport);
    await transport.handleRequest(request, response);
  });
  return { ...listening, sessions };
}

export const definition = (name: string, more = {}) => ({
  name,
  description: `Does ${name}`,
  inputSchema: { type: 'object', properties: { id: { type: 'number' } } },
  ...more,
});

export const generations = ['newer', 'older', 'older and stateless'] as const;

/** A server on loopback that lists its tools two to a page, and notes the calls that reach it. */
export async function tracker(generation: (typeof generations)[number], tools: object[]) {
  const state = { tools, reply: async () => ({ content: [{ type: 'text', text: 'Done' }] }) };
  const calls: string[] = [];
  const identity = [{ name: 'tracker', version: '1' }, { capabilities: { tools: { listChanged: true } } }];
  function handling(server, listKey, callKey) {
    server.setRequestHandler(listKey, ({ params }) => {
      const from = Number(params?.cursor ?? 0);
      const nextCursor = from + 2 < state.tools.length ? String(from + 2) : undefined;
      return { tools: state.tools.slice(from, from + 2), nextCursor };
    });
    server.setRequestHandler(callKey, ({ params }) => {
      calls.push(params.name);
      return state.reply();
    });
    return server;
  }

  if (generation === 'older') {
    const servers: OlderServer[] = [];
    const served = await serveSessions(() => {
      servers.push(handling(new OlderServer(...identity), ListToolsRequestSchema, CallToolRequestSchema));
      return servers.at(-1);
    });
    return { ...served, state, calls, announce: () => servers.at(-1).sendToolListChanged() };
  }
  const make = () => handling(new Server(...identity), 'tools/list', 'tools/call');
  const newer = createMcpHandler(make, { legacy: 'reject' });
  const fetch = generation === 'newer' ? newer.fetch : legacyStatelessFallback(make);
  const served = await listen(
    getRequestListener((request) => fetch(request), { overrideGlobalObjects: false }),
  );
  return { ...served, state, calls, announce: () => newer.notify.toolsChanged() };
}
