import { z } from 'zod';
import { auditFilterSchema, auditPageSchema } from '../audit.ts';
import { idSchema } from '../id.ts';
import { listedRuleSchema, modeSchema, ruleSchema, scopeSchema } from '../rule.ts';
import { approvers, onlookers, type RequestTable } from './request.ts';

const confirmed = z.boolean().optional();

export const permissionRequests = {
  'rules.list': {
    description: 'List every rule that holds in the session.',
    roles: onlookers,
    input: z.strictObject({}),
    output: z.array(listedRuleSchema),
  },
  'rules.add': {
    description: 'Add rules at a scope. A broad rule that outlasts the session needs `confirmed`.',
    roles: approvers,
    input: z.strictObject({ rules: z.array(ruleSchema).min(1).max(1000), scope: scopeSchema, confirmed }),
    output: z.null(),
  },
  'rules.remove': {
    description: "Remove a remembered rule. The host's own rules cannot be removed.",
    roles: approvers,
    input: z.strictObject({ id: idSchema }),
    output: z.null(),
  },
  'mode.set': {
    description: "Change the session's mode. Full access needs `confirmed`.",
    roles: approvers,
    input: z.strictObject({ mode: modeSchema, confirmed }),
    output: z.null(),
  },
  'tools.switch': {
    description: 'Switch a tool, or only its guide, on or off for this user and workspace.',
    roles: approvers,
    input: z.strictObject({
      tool: idSchema,
      enabled: z.boolean().optional(),
      guideEnabled: z.boolean().optional(),
    }),
    output: z.null(),
  },
  'panic.set': {
    description: "Cancel every open call of this user's sessions and block new ones, or lift the block.",
    roles: approvers,
    input: z.strictObject({ stopped: z.boolean() }),
    output: z.null(),
  },
  'audit.list': {
    description:
      "Read a page of the audit rows of the owner's sessions in this workspace, newest first. A principal who is limited to some sessions gets this session's.",
    roles: onlookers,
    input: auditFilterSchema.omit({ owner: true, workspace: true }),
    output: auditPageSchema,
  },
  'audit.export': {
    description: 'Export a page of the same rows. The pages joined in order make one file.',
    roles: onlookers,
    input: auditFilterSchema
      .omit({ owner: true, workspace: true })
      .extend({ format: z.enum(['jsonl', 'csv']) }),
    output: z.object({ text: z.string(), next: z.int().optional() }),
  },
} as const satisfies RequestTable;
