import { z } from 'zod';
import { ruleSchema, scopeSchema } from './rule.ts';

export const rememberSchema = z.strictObject({
  /** `run` lasts for one subagent run and makes no rule. */
  scope: z.enum([...scopeSchema.options, 'run']),
  match: z.enum(['similar', 'tool', 'everything']).default('similar'),
});
export type Remember = z.infer<typeof rememberSchema>;

/** An answer that the runtime will accept. It refuses any that is not on the approval's list. */
export const choiceSchema = z.object({
  decision: z.enum(['allow', 'deny']),
  stop: z.boolean().optional(),
  remember: rememberSchema.optional(),
  /** The rules that the choice adds. */
  rules: z.array(ruleSchema).optional(),
  /** The answer must carry `confirmed: true`. */
  confirm: z.boolean().optional(),
});
export type Choice = z.infer<typeof choiceSchema>;

export const answerSchema = z.strictObject({
  digest: z.string().max(200),
  decision: z.enum(['allow', 'deny']),
  /** With deny: words for the agent. */
  reason: z.string().max(10_000).optional(),
  /** With deny: also end the turn. */
  stop: z.boolean().optional(),
  remember: rememberSchema.optional(),
  /** With remember: narrower rules, in place of the choice's own. */
  rules: z.array(ruleSchema).min(1).max(100).optional(),
  /** The second confirmation, for a choice that needs one. */
  confirmed: z.boolean().optional(),
  /** With allow: only these hunks, counted from 0 through all files of the preview. */
  hunks: z.array(z.int().min(0)).min(1).optional(),
  /** With allow: this input in place of the agent's. */
  input: z.unknown().optional(),
  /** With allow: apply the changes of this trial run instead of running the command. */
  trial: z.string().max(200).optional(),
});
export type Answer = z.input<typeof answerSchema>;
