import { z } from 'zod';
import { callSchema } from './call.ts';
import { messageSchema } from './message.ts';
import { listedRuleSchema } from './rule.ts';

/** A durable change. Its number rises, though not by one: the events of other sessions take numbers too. */
export const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), seq: z.int(), call: callSchema }),
  z.object({ type: z.literal('message'), seq: z.int(), message: messageSchema }),
  /** A null value removes the key. */
  z.object({ type: z.literal('state'), seq: z.int(), key: z.string(), value: z.unknown() }),
  z.object({
    type: z.literal('rules'),
    seq: z.int(),
    added: z.array(listedRuleSchema),
    removed: z.array(z.string()),
  }),
  /** The conversation was rewound: what stands between these positions, both included, is hidden or shown again. */
  z.object({
    type: z.literal('rewound'),
    seq: z.int(),
    from: z.number(),
    to: z.number(),
    hidden: z.boolean(),
  }),
]);
export type SessionEvent = z.infer<typeof eventSchema>;

/** Text that streams and is not stored: a call's output, or a message being written. */
export const liveSchema = z.object({
  type: z.enum(['output', 'text']),
  /** The id of the call or the message. */
  id: z.string(),
  text: z.string(),
  /** The text replaces what came before instead of following it. */
  replace: z.boolean().optional(),
});
export type Live = z.infer<typeof liveSchema>;
