import { z } from 'zod';
import { actorSchema } from './call.ts';
import { eventSchema, liveSchema } from './event.ts';
import { idSchema } from './id.ts';
import { errorSchema } from './result.ts';
import { roleSchema, sessionInfoSchema, snapshotSchema } from './session.ts';

const requestId = z.union([z.int(), z.string().max(100)]);

export const clientFrameSchema = z.discriminatedUnion('type', [
  /** The first frame. A browser cannot set headers on a socket, so its token travels here. */
  z.strictObject({ type: z.literal('hello'), version: z.int(), token: z.string().max(16_384).optional() }),
  /** Follow a session: from a snapshot, or from the event after `since` if the server still has it. */
  z.strictObject({ type: z.literal('subscribe'), sessionId: idSchema, since: z.int().min(0).optional() }),
  z.strictObject({ type: z.literal('unsubscribe'), sessionId: idSchema }),
  z.strictObject({
    type: z.literal('request'),
    id: requestId,
    name: z.string().max(100),
    sessionId: idSchema.optional(),
    input: z.unknown().optional(),
  }),
]);
export type ClientFrame = z.infer<typeof clientFrameSchema>;

export const serverFrameSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('welcome'),
    version: z.int(),
    principal: actorSchema.extend({ roles: z.array(roleSchema) }),
  }),
  z.object({ type: z.literal('snapshot'), snapshot: snapshotSchema }),
  /** A resumed subscription has caught up. */
  z.object({ type: z.literal('resumed'), sessionId: z.string() }),
  z.object({ type: z.literal('event'), sessionId: z.string(), event: eventSchema }),
  z.object({ type: z.literal('live'), sessionId: z.string(), live: liveSchema }),
  /** One of the principal's sessions is new or has changed. Sent once `sessions.list` has been requested. */
  z.object({ type: z.literal('session'), session: sessionInfoSchema }),
  z.object({ type: z.literal('reply'), id: requestId, output: z.unknown() }),
  /** Refuses the request `id`, the subscription to `sessionId`, or else the last frame or the connection. */
  z.object({
    type: z.literal('error'),
    id: requestId.optional(),
    sessionId: z.string().optional(),
    error: errorSchema,
  }),
]);
export type ServerFrame = z.infer<typeof serverFrameSchema>;
