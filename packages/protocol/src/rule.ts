import { z } from 'zod';

export const ruleSchema = z.strictObject({
  action: z.enum(['allow', 'ask', 'deny']),
  tool: z.string().min(1).optional(),
  command: z.union([z.string().min(1), z.array(z.string()).min(1)]).optional(),
  path: z.string().min(1).optional(),
  access: z.enum(['read', 'write']).optional(),
  host: z.string().min(1).optional(),
  readOnlyCommands: z.literal(true).optional(),
  /** Narrows a rule to the custom effects of this name. */
  effect: z.string().min(1).optional(),
  /** The rule holds only while the tool's definition has this fingerprint. */
  definition: z.string().min(1).optional(),
});
export type Rule = z.infer<typeof ruleSchema>;

export const scopeSchema = z.enum(['session', 'workspace', 'always']);
export type Scope = z.infer<typeof scopeSchema>;

/** Where a rule comes from: the host's configuration, or an answer remembered at a scope. */
export const ruleSourceSchema = z.enum(['host', ...scopeSchema.options]);
export type RuleSource = z.infer<typeof ruleSourceSchema>;

export const listedRuleSchema = z.object({
  id: z.string(),
  rule: ruleSchema,
  source: ruleSourceSchema,
  by: z.string().optional(),
  createdAt: z.number().optional(),
});
export type ListedRule = z.infer<typeof listedRuleSchema>;

export const modeSchema = z.enum(['default', 'plan', 'full-access']);
export type Mode = z.infer<typeof modeSchema>;
