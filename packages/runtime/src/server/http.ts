import { protocolJsonSchema, protocolVersion } from '@countersign/protocol';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { cors } from 'hono/cors';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { CountersignError, messageOf } from '../countersign-error.ts';
import { readHead } from '../store/store.ts';
import { artifactRoutes } from './artifact-routes.ts';
import { dispatch, refusalOf } from './dispatch.ts';
import type { ServerCore } from './options.ts';
import { identify, type Principal } from './principal.ts';

const codesOfStatus: [ContentfulStatusCode, string[]][] = [
  [401, ['unauthenticated']],
  [403, ['forbidden', 'forbidden-origin', 'forbidden-host']],
  [404, ['not-found']],
  [409, ['conflict', 'already-answered', 'stale-digest', 'expired', 'busy']],
  [413, ['too-large']],
  [415, ['not-json']],
  [429, ['rate-limited']],
  [500, ['internal']],
  [503, ['closed', 'store-failed', 'too-many-sockets']],
];

export const statusOf = (code: string): ContentfulStatusCode =>
  codesOfStatus.find(([, codes]) => codes.includes(code))?.[0] ?? 400;

const hostOf = (c: Context): string => c.req.header('host') ?? new URL(c.req.url).host;

async function readJson(c: Context): Promise<unknown> {
  // No page can send this type to another site without asking it first, so cookies cannot be ridden on.
  if (!/^application\/json\b/i.test(c.req.header('content-type') ?? '')) {
    throw new CountersignError('not-json', 'Send the header Content-Type: application/json.');
  }
  try {
    return JSON.parse((await c.req.text()) || '{}');
  } catch (error) {
    throw new CountersignError('invalid-request', `The body is not JSON: ${messageOf(error)}`);
  }
}

/** Its middleware is bound to its own routes, so that mounting it changes nothing else in a host's app. */
export function createApp(server: ServerCore): Hono {
  const { runtime, guard, limits } = server;
  const app = new Hono<{ Variables: { principal: Principal } }>();
  const requestPaths = ['/sessions/:sessionId/:name', '/:name{sessions\\.list}'];

  for (const path of [...requestPaths, '/artifacts/*', '/schema']) {
    app.use(path, (c, next) => {
      guard.checkHost(hostOf(c));
      return next();
    });
  }
  for (const path of requestPaths) {
    app.use(
      path,
      (c, next) => {
        guard.checkOrigin(c.req.header('origin'), hostOf(c));
        return next();
      },
      cors({
        origin: (origin) => (guard.isListed(origin) ? origin : null),
        credentials: true,
        allowMethods: ['POST'],
      }),
    );
    app.post(
      path,
      async (c, next) => {
        c.set('principal', await identify(runtime, server.authenticate, c.req.raw));
        server.rates.requests.take(c.var.principal.id);
        await next();
      },
      bodyLimit({
        maxSize: limits.frameBytes,
        onError() {
          throw new CountersignError('too-large', `The body is larger than ${limits.frameBytes} bytes.`);
        },
      }),
      async (c) => {
        const { name = '', sessionId }: Record<string, string> = c.req.param();
        const output = await dispatch(server, c.var.principal, { name, sessionId, input: await readJson(c) });
        return c.body(JSON.stringify(output ?? null), 200, {
          'content-type': 'application/json',
          'cache-control': 'no-store',
        });
      },
    );
  }

  // A load balancer asks by address, so this one route takes any Host. It tells nothing but whether it works.
  app.get('/health', async (c) => {
    const ok = !runtime.closing && (await readHead(runtime.store).then(Boolean, () => false));
    return c.json({ ok, version: protocolVersion }, ok ? 200 : 503);
  });
  app.get('/schema', (c) => c.json(protocolJsonSchema()));
  app.route('/artifacts', artifactRoutes(runtime));
  app.onError((thrown, c) => {
    const error = refusalOf(server, thrown);
    return c.json({ error }, statusOf(error.code));
  });
  return new Hono().route('/', app);
}
