import { once } from 'node:events';
import {
  createServer as createHttpServer,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { parse } from '../parse.ts';
import { coreOf, type Runtime } from '../runtime.ts';
import { createApp } from './http.ts';
import { type ServerCore, type ServerOptions, serverOptionsSchema } from './options.ts';
import { OriginGuard } from './origin.ts';
import type { Authenticate } from './principal.ts';
import { RateLimit } from './rate-limit.ts';
import { Sockets } from './sockets.ts';
import { randomTokens, type Tokens } from './tokens.ts';

export interface ListenOptions {
  /** Defaults to any free port. */
  port?: number;
  /** Defaults to loopback. */
  hostname?: string;
  prefix?: string;
  /** A host's own routes, served beside ours. */
  app?: Hono;
}

export interface CountersignServer<IssuedTokens = Tokens | undefined> {
  /** The HTTP routes, to mount under any prefix of a Hono app. */
  readonly app: Hono;
  /** The same routes for Express or `node:http`: `app.use('/countersign', server.handler)`. */
  readonly handler: (request: IncomingMessage, response: ServerResponse) => Promise<void>;
  /** One random token for each role, unless the host gave `authenticate`. */
  readonly tokens: IssuedTokens;
  /** Serves the WebSocket at `<prefix>/ws` of an existing server. */
  attach(http: Server, options?: { prefix?: string }): void;
  /** Serves the routes and the WebSocket on a new server. `url` includes the prefix. */
  listen(options?: ListenOptions): Promise<{ url: string; port: number; http: Server }>;
  /** Closes the sockets, and the servers that `listen` started. The runtime stays open. */
  close(): Promise<void>;
}

const nodeListener = (app: Hono): CountersignServer['handler'] =>
  getRequestListener(app.fetch, { overrideGlobalObjects: false });

const withoutSlashes = (prefix = ''): string => prefix.replace(/^\/*/, '/').replace(/\/+$/, '');

/**
 * Puts a runtime behind HTTP and a WebSocket.
 *
 * ```ts
 * const server = createServer(runtime);
 * const { url } = await server.listen({ port: 4100 });
 * console.log(url, server.tokens.approver);
 * ```
 */
export function createServer(
  runtime: Runtime,
  options?: ServerOptions & { authenticate?: undefined },
): CountersignServer<Tokens>;
export function createServer(
  runtime: Runtime,
  options: ServerOptions & { authenticate: Authenticate },
): CountersignServer<undefined>;
export function createServer(runtime: Runtime, options?: ServerOptions): CountersignServer;
export function createServer(runtime: Runtime, options: ServerOptions = {}): CountersignServer {
  const { origins, hosts, handlers, limits, ...given } = parse(
    serverOptionsSchema,
    options,
    'invalid-options',
    'An option of the server',
  );
  const { authenticate, tokens } = given.authenticate
    ? { authenticate: given.authenticate, tokens: undefined }
    : randomTokens();
  const guard = new OriginGuard(origins, hosts);
  const core: ServerCore = {
    runtime: coreOf(runtime),
    authenticate,
    handlers,
    limits,
    guard,
    rates: {
      requests: new RateLimit(limits.requestsPerSecond, 1000, 'requests in a second'),
      sessions: new RateLimit(limits.sessionsPerHour, 3_600_000, 'new sessions in an hour'),
    },
  };
  const app = createApp(core);
  const sockets = new Sockets(core);
  const listener = nodeListener(app);
  const started: Server[] = [];
  const attach: CountersignServer['attach'] = (http, { prefix } = {}) =>
    sockets.attach(http, `${withoutSlashes(prefix)}/ws`);

  return {
    app,
    tokens,
    attach,
    handler(request, response) {
      // Behind `express.json()` the stream is spent, and the body is on the request.
      if ('body' in request && request.body !== undefined && request.readableEnded) {
        Object.assign(request, { rawBody: Buffer.from(JSON.stringify(request.body)) });
      }
      return listener(request, response);
    },
    async listen({ port = 0, hostname = '127.0.0.1', prefix, app: hostApp = new Hono() } = {}) {
      const root = new Hono().route(withoutSlashes(prefix), app).route('', hostApp);
      const http = createHttpServer(nodeListener(root));
      attach(http, { prefix });
      await once(http.listen(port, hostname), 'listening');
      started.push(http);
      const address = http.address() as AddressInfo;
      const host = hostname.includes(':') ? `[${hostname}]` : hostname;
      return { url: `http://${host}:${address.port}${withoutSlashes(prefix)}`, port: address.port, http };
    },
    async close() {
      await sockets.close();
      for (const http of started.splice(0)) {
        const closed = once(http.close(), 'close');
        http.closeAllConnections();
        await closed;
      }
    },
  };
}
