import { z } from 'zod';
import type { RuntimeCore } from '../runtime-core.ts';
import type { HostHandlers } from './handlers/handler.ts';
import type { OriginGuard } from './origin.ts';
import type { Authenticate } from './principal.ts';
import type { RateLimit } from './rate-limit.ts';

const positive = z.int().positive();

export const serverOptionsSchema = z.strictObject({
  /** Maps a request to a principal. Without it, the server makes random tokens. */
  authenticate: z
    .custom<Authenticate>((value) => typeof value === 'function', 'Expected a function')
    .optional(),
  /** Origins of pages, other than the server's own, that may connect. */
  origins: z.array(z.url({ protocol: /^https?$/ })).default([]),
  /** Names that the server is reached by, besides loopback and those of `origins`. */
  hosts: z.array(z.string().min(1)).default([]),
  /** Answers the requests that the runtime leaves to others, such as an agent's `turns.*`. */
  handlers: z.custom<HostHandlers>((value) => typeof value === 'object').default({}),
  limits: z
    .strictObject({
      /** A socket's frame, or the body of a request. */
      frameBytes: positive.default(20 * 2 ** 20),
      /** For each principal. */
      requestsPerSecond: positive.default(20_000),
      /** New sessions, for each principal. */
      sessionsPerHour: positive.default(10_000),
      /** What may wait for a slow reader before its socket is dropped. */
      backlogBytes: positive.default(64 * 2 ** 20),
      sockets: positive.default(10_000),
      /** Sessions that one socket follows. */
      subscriptions: positive.default(1000),
      /** How often an open socket's credential is checked again, and its other end pinged. */
      recheckMs: positive.default(30_000),
    })
    .prefault({}),
});
export type ServerOptions = z.input<typeof serverOptionsSchema>;

/** What the routes and the sockets of one server share. */
export interface ServerCore extends Pick<z.output<typeof serverOptionsSchema>, 'handlers' | 'limits'> {
  runtime: RuntimeCore;
  authenticate: Authenticate;
  guard: OriginGuard;
  rates: Record<'requests' | 'sessions', RateLimit>;
}
