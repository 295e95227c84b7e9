import { type Rule, ruleSchema } from '@countersign/protocol';
import { z } from 'zod';
import { plainOptions } from '../options.ts';
import { webOptionsSchema } from '../tools/web/options.ts';

const allowedCommandSchema = z.union(
  [
    z.string().min(1),
    z.array(z.string()).min(1),
    z.strictObject({
      command: z
        .string()
        .regex(/^\S+$/, 'Give the program alone, and the rest as args')
        .describe('The program'),
      args: z.array(z.string()).optional().describe('Its arguments. A last * stands for any further ones'),
    }),
  ],
  { error: 'Expected "npm test *", a list of words, or { "command": "npm", "args": ["test", "*"] }' },
);

const optionsSchema = z.strictObject({
  rules: z.array(ruleSchema).optional().describe('Rules on tools, commands, paths and hosts'),
  ...plainOptions,
  limits: plainOptions.limits.describe('Bounds on one call and on one session'),
  retention: plainOptions.retention.describe('How long the store keeps things, in milliseconds'),
  web: webOptionsSchema.shape.web
    .unwrap()
    .omit({ search: true, resolve: true })
    .optional()
    .describe('Settings of `web_fetch`'),
  sql: plainOptions.sql.describe('Bounds on the statements of the database tools'),
  artifacts: plainOptions.artifacts.describe('What artifacts may import'),
});

export const configFileSchema = optionsSchema.extend({
  $schema: z.string().optional().describe('Where an editor finds this schema'),
  autoApprove: z.array(z.string().min(1)).optional().describe('Tools that run without a question'),
  allowedCommands: z
    .array(allowedCommandSchema)
    .optional()
    .describe('Commands that run without a question. A last * stands for any further arguments'),
});
export type ConfigFile = z.input<typeof configFileSchema>;

/** The options of `createRuntime` that a file can hold. It has only the keys that the file has. */
export type Config = z.input<typeof optionsSchema>;

/** Every rule of a file, short forms included, with the key that it stands under. */
export function rulesOf(file: ConfigFile): { at: [string, number]; rule: Rule }[] {
  const lists: Record<string, Rule[] | undefined> = {
    rules: file.rules,
    autoApprove: file.autoApprove?.map((tool) => ({ action: 'allow', tool })),
    allowedCommands: file.allowedCommands?.map((entry) => ({
      action: 'allow',
      command:
        typeof entry === 'string' || Array.isArray(entry) ? entry : [entry.command, ...(entry.args ?? [])],
    })),
  };
  return Object.entries(lists).flatMap(([key, rules = []]) =>
    rules.map((rule, index) => ({ at: [key, index], rule })),
  );
}

/** The JSON Schema of a configuration file, for editors. */
export function configJsonSchema(): Record<string, unknown> {
  return {
    ...z.toJSONSchema(configFileSchema, { io: 'input', target: 'draft-7' }),
    title: 'Countersign configuration',
    allowComments: true,
    allowTrailingCommas: true,
  };
}
