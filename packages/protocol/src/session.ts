import { z } from 'zod';
import { actorSchema, callSchema } from './call.ts';
import { messageSchema } from './message.ts';

export const roleSchema = z.enum(['agent', 'approver', 'viewer']);
export type Role = z.infer<typeof roleSchema>;

export const sessionInfoSchema = z.object({
  id: z.string(),
  workspace: z.string(),
  title: z.string().optional(),
  createdAt: z.number(),
  /** How many of its calls wait for an answer. */
  waiting: z.int(),
});
export type SessionInfo = z.infer<typeof sessionInfoSchema>;

/** A page of the timeline, oldest first. */
export const historySchema = z.object({
  calls: z.array(callSchema),
  messages: z.array(messageSchema),
  /** Pass as `before` to get the page before this one. Absent at the start of the session. */
  earlier: z.number().optional(),
});
export type History = z.infer<typeof historySchema>;

/** The newest page of history, every call that has not ended, and the session's state. */
export const snapshotSchema = historySchema.extend({
  sessionId: z.string(),
  workspace: z.string(),
  /** The number of the last event that it reflects. */
  seq: z.int(),
  /** Named values: `mode`, `panic`, `plan`, `turn` and more. */
  state: z.record(z.string(), z.unknown()),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

/** The `panic` value of a session's state, while a panic stop is in force. */
export const panicSchema = z.object({ by: actorSchema, at: z.number() });
export type Panic = z.infer<typeof panicSchema>;
