import { z } from 'zod';

export const ruleSchema = z.strictObject({
  action: z.enum(['allow', 'ask', 'deny']).describe('The verdict on what the rule matches'),
  tool: z
    .string()
    .min(1)
    .optional()
    .describe('A whole tool, or beside another key the tool that it holds for. * is any text'),
  command: z
    .union([z.string().min(1), z.array(z.string()).min(1)])
    .optional()
    .describe('The words of a command. A last * stands for any further arguments'),
  path: z.string().min(1).optional().describe('A glob from the workspace root, from ~/, or absolute'),
  access: z.enum(['read', 'write']).optional().describe('Narrows a rule on a path to reading or writing'),
  host: z
    .string()
    .min(1)
    .optional()
    .describe('A site, such as docs.test, or its subdomains, as in *.docs.test'),
  readOnlyCommands: z.literal(true).optional().describe('Matches the table of read-only programs and flags'),
  effect: z
    .string()
    .min(1)
    .optional()
    .describe(
      'A custom effect by name, such as network. Beside command, it is allowed for that command alone',
    ),
  definition: z
    .string()
    .min(1)
    .optional()
    .describe('An allow rule holds only while its tool has this fingerprint'),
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
