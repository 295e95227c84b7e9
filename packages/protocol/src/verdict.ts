import { z } from 'zod';
import { phraseSchema } from './phrase.ts';
import { ruleSchema, ruleSourceSchema } from './rule.ts';

export const verdictSchema = z.enum(['allow', 'ask', 'deny']);
export type Verdict = z.infer<typeof verdictSchema>;

/** Which step of the verdict table decided, and which rule. */
export const becauseSchema = z.object({
  step: z.int().min(1).max(8),
  text: z.string(),
  phrase: phraseSchema,
  rule: ruleSchema.optional(),
  source: ruleSourceSchema.optional(),
});
export type Because = z.infer<typeof becauseSchema>;

export const riskSchema = z.enum(['low', 'medium', 'high']);
export type Risk = z.infer<typeof riskSchema>;
