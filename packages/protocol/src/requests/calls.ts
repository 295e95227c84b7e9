import { z } from 'zod';
import { answerSchema } from '../answer.ts';
import { approvalSchema, callSchema } from '../call.ts';
import { effectSchema } from '../effect.ts';
import { idSchema } from '../id.ts';
import { errorSchema, resultSchema } from '../result.ts';
import { ruleSchema } from '../rule.ts';
import { toolInfoSchema } from '../tool-info.ts';
import { becauseSchema, verdictSchema } from '../verdict.ts';
import { anyone, approvers, onlookers, type RequestTable } from './request.ts';

const toolCall = { tool: idSchema, input: z.unknown().default({}) };
const oneCall = z.strictObject({ callId: idSchema });

export const checkSchema = z.object({
  verdict: verdictSchema,
  because: becauseSchema,
  similar: z.array(ruleSchema),
  effects: z.array(effectSchema),
  summary: z.string().optional(),
  /** The call would fail with this error, whatever the verdict. */
  error: errorSchema.optional(),
});
export type Check = z.infer<typeof checkSchema>;

export const callRequests = {
  'calls.submit': {
    description: 'Make a call and wait for its end. Repeat it with the same `callId` to wait again.',
    roles: ['agent'],
    input: z.strictObject({
      ...toolCall,
      callId: idSchema.optional(),
      idempotencyKey: idSchema.optional(),
      turnId: idSchema.optional(),
      waitMs: z
        .int()
        .min(0)
        .max(86_400_000)
        .optional()
        .describe('Reply with the status `waiting` after this long'),
    }),
    output: resultSchema,
  },
  'calls.check': {
    description: 'Learn the verdict that a call would get. Nothing runs and nothing is recorded.',
    roles: ['agent', 'approver'],
    input: z.strictObject(toolCall),
    output: checkSchema,
  },
  'calls.get': {
    description: 'Read one call with its whole input and result.',
    roles: onlookers,
    input: oneCall,
    output: callSchema,
  },
  'calls.cancel': {
    description: 'Cancel a call that has not ended.',
    roles: ['agent', 'approver'],
    input: oneCall,
    output: z.null(),
  },
  'approvals.list': {
    description: 'List the open questions, oldest first.',
    roles: onlookers,
    input: z.strictObject({}),
    output: z.array(approvalSchema),
  },
  'approvals.answer': {
    description: 'Answer a question. The first answer wins, and is on disk before the reply.',
    roles: approvers,
    input: z.strictObject({ approvalId: z.string().max(300), answer: answerSchema }),
    output: z.null(),
  },
  'approvals.trial': {
    description: 'Run a waiting command on a throw-away overlay. What it did appears on the approval.',
    roles: approvers,
    input: z.strictObject({ approvalId: z.string().max(300) }),
    output: z.null(),
  },
  'tools.list': {
    description: 'List the tools with their schemas, guides and switches.',
    roles: anyone,
    input: z.strictObject({}),
    output: z.array(toolInfoSchema),
  },
} as const satisfies RequestTable;
