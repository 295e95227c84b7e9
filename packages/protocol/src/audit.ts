import { z } from 'zod';
import { ruleSchema } from './rule.ts';
import { verdictSchema } from './verdict.ts';

export const auditKindSchema = z.enum([
  'decision',
  'outcome',
  'late',
  'rule',
  'mode',
  'setting',
  'trial',
  'rewind',
]);

export const auditRowSchema = z.object({
  seq: z.int(),
  time: z.number(),
  kind: auditKindSchema,
  sessionId: z.string(),
  /** The user whose session it is. */
  owner: z.string().optional(),
  workspace: z.string(),
  callId: z.string().optional(),
  tool: z.string().optional(),
  summary: z.string(),
  digest: z.string().optional(),
  verdict: verdictSchema.optional(),
  /** Under full access, the verdict that the call would have had without it. */
  wouldHaveBeen: verdictSchema.optional(),
  /** The id of the person who acted. Absent when a rule or a step of the verdict table decided. */
  by: z.string().optional(),
  rule: ruleSchema.optional(),
  reason: z.string().optional(),
  /** How the call ended. A decision that precedes its effect has an `outcome` row after it. */
  outcome: z.string().optional(),
  /** SHA-256 of the previous row's hash and this row. */
  hash: z.string(),
});
export type AuditRow = z.infer<typeof auditRowSchema>;

export const auditFilterSchema = z.strictObject({
  sessionId: z.string().optional(),
  owner: z.string().optional(),
  workspace: z.string().optional(),
  kind: auditKindSchema.optional(),
  tool: z.string().optional(),
  verdict: verdictSchema.optional(),
  by: z.string().optional(),
  /** Text that the summary contains, in any case. */
  text: z.string().max(1000).optional(),
  since: z.int().optional(),
  until: z.int().optional(),
  /** Rows older than this `seq`: the `next` of the previous page. */
  before: z.int().optional(),
  limit: z.int().min(1).max(1000).optional(),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;

export const auditPageSchema = z.object({ rows: z.array(auditRowSchema), next: z.int().optional() });
export type AuditPage = z.infer<typeof auditPageSchema>;
