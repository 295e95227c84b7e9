import { z } from 'zod';
import { sandboxOptionsSchema } from '../../sandbox/options.ts';

export const commandOptionsSchema = sandboxOptionsSchema.extend({
  bash: z.string().min(1).default('bash').describe('The Bash that runs commands, by name or path'),
});
export type CommandSettings = z.output<typeof commandOptionsSchema>;
