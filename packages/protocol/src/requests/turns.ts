import { z } from 'zod';
import { idSchema } from '../id.ts';
import { approvers, onlookers, type RequestTable } from './request.ts';

/** The `turn` value of a session's state: its latest turn. One that is stopped, capped or failed can be continued. */
export const turnSchema = z.object({
  id: z.string(),
  status: z.enum(['running', 'done', 'stopped', 'capped', 'failed']),
  /** Why it ended early, as its notice in the conversation says. */
  reason: z.string().optional(),
});
export type Turn = z.infer<typeof turnSchema>;

export const usageSchema = z.object({
  /** Requests to the model. */
  calls: z.int(),
  /** Includes the tokens that were read from the provider's cache or written to it. */
  inputTokens: z.int(),
  cacheReadTokens: z.int(),
  cacheWriteTokens: z.int(),
  outputTokens: z.int(),
});
export type Usage = z.infer<typeof usageSchema>;

const usd = z.number().nullable().describe('Null when a model has no price');

export const costReportSchema = z.object({
  /** In the server's time zone, as YYYY-MM-DD. */
  day: z.string(),
  usd,
  models: z.array(usageSchema.extend({ model: z.string(), usd })),
});
export type CostReport = z.infer<typeof costReportSchema>;

export const userMessageSchema = z.strictObject({
  text: z.string().max(200_000).regex(/\S/, 'A message cannot be empty'),
  messageId: idSchema.optional().describe('A message that is sent again with the same id is stored once'),
});

const nothing = z.strictObject({});
const started = z.object({ turnId: z.string() });

/** The runtime leaves these to the server's `handlers`. */
export const turnRequests = {
  'turns.send': {
    description: "Send the agent a message. It withdraws the questions of the agent's present turn.",
    roles: approvers,
    input: userMessageSchema,
    output: started,
  },
  'turns.continue': {
    description: 'Go on after a turn that was stopped, reached a cap or failed.',
    roles: approvers,
    input: nothing,
    output: started,
  },
  'turns.stop': {
    description: 'Stop the turn and its subagents, and cancel their open calls.',
    roles: approvers,
    input: nothing,
    output: z.null(),
  },
  'turns.model': {
    description: 'Learn which model answers.',
    roles: onlookers,
    input: nothing,
    output: z.object({ provider: z.string(), id: z.string() }),
  },
  'turns.cost': {
    description: "Read today's model usage of the session's owner.",
    roles: onlookers,
    input: nothing,
    output: costReportSchema,
  },
  'turns.unpin': {
    description: 'Take a file out of later prompts. The state `pins` lists the pinned paths.',
    roles: approvers,
    input: z.strictObject({ path: z.string().max(4096) }),
    output: z.null(),
  },
  'turns.call': {
    description:
      "Make a call by hand, in the agent's place. It is judged like any other, and is not awaited.",
    roles: approvers,
    input: z.strictObject({ tool: idSchema, input: z.unknown().default({}) }),
    output: z.object({ callId: z.string() }),
  },
} as const satisfies RequestTable;
