import { z } from 'zod';
import { choiceSchema, rememberSchema } from './answer.ts';
import { effectSchema } from './effect.ts';
import { idSchema } from './id.ts';
import { phraseSchema } from './phrase.ts';
import { previewSchema, trialSchema } from './preview.ts';
import { endStatusSchema, resultSchema } from './result.ts';
import { becauseSchema, riskSchema } from './verdict.ts';

export const statusSchema = z.enum(['planning', 'waiting', 'running', ...endStatusSchema.options]);
export type Status = z.infer<typeof statusSchema>;

export const actorSchema = z.object({ id: z.string(), name: z.string().optional() });
export type Actor = z.infer<typeof actorSchema>;

export const subagentSchema = z.strictObject({
  name: idSchema,
  runId: idSchema,
  /** It may only look, as in plan mode. */
  readOnly: z.boolean().optional(),
});
export type Subagent = z.infer<typeof subagentSchema>;

/** Who or what settled a call. With `by` it was a person; without, `because` names the rule or step. */
export const decisionSchema = z.object({
  verdict: z.enum(['allow', 'deny']),
  by: actorSchema.optional(),
  because: becauseSchema.optional(),
  reason: z.string().optional(),
  remember: rememberSchema.optional(),
  hunks: z.array(z.int()).optional(),
  edited: z.boolean().optional(),
  trial: z.boolean().optional(),
  at: z.number(),
});
export type Decision = z.infer<typeof decisionSchema>;

const planFields = {
  digest: z.string(),
  summary: z.string(),
  phrase: phraseSchema.optional(),
  effects: z.array(effectSchema),
  preview: previewSchema.optional(),
  risk: riskSchema,
};

/** The open question of a waiting call. A plan that changes gets a new one, with a new id. */
export const approvalTermsSchema = z.object({
  id: z.string(),
  because: becauseSchema,
  choices: z.array(choiceSchema),
  /** What an answer may carry besides its choice. */
  accepts: z.object({ reason: z.boolean(), hunks: z.boolean(), input: z.boolean(), trial: z.boolean() }),
  askedAt: z.number(),
  expiresAt: z.number().optional(),
  /** An earlier card for this call was withdrawn because the plan changed. */
  askedAgain: z.boolean().optional(),
  /** The call is known to fail with this message, which the agent may learn only after a yes. */
  willFail: z.string().optional(),
  /** How many different people must allow it, and who has so far. */
  quorum: z
    .object({
      needed: z.int(),
      agreed: z.array(actorSchema),
      notRequester: z.boolean().optional(),
      /** With `notRequester`: the ids of those whose yes is refused. */
      requesters: z.array(z.string()).optional(),
    })
    .optional(),
  trial: trialSchema.optional(),
});
export type ApprovalTerms = z.infer<typeof approvalTermsSchema>;

const identity = {
  sessionId: z.string(),
  tool: z.string(),
  input: z.unknown(),
  subagent: subagentSchema.optional(),
  /** A large input or result was left out. `calls.get` returns the whole call. */
  partial: z.boolean().optional(),
};

export const approvalSchema = approvalTermsSchema.extend({ callId: z.string(), ...identity, ...planFields });
export type Approval = z.infer<typeof approvalSchema>;

export const callSchema = z.object({
  id: z.string(),
  ...identity,
  ...z.object(planFields).partial().shape,
  status: statusSchema,
  /** Orders calls and messages in one timeline. */
  position: z.number(),
  createdAt: z.number(),
  turnId: z.string().optional(),
  requestedBy: actorSchema.optional(),
  /** Present exactly while the call is waiting. */
  approval: approvalTermsSchema.optional(),
  decision: decisionSchema.optional(),
  /** Present once the call has ended. */
  result: resultSchema.optional(),
  /** Whether the call changed files that can be put back, or already were. */
  undo: z.enum(['available', 'done']).optional(),
});
export type Call = z.infer<typeof callSchema>;
