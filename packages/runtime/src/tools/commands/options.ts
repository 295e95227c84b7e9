import { z } from 'zod';

export const commandOptionsSchema = z.object({
  /** `auto` sandboxes commands where it can, `required` refuses them where it cannot, and `off` never does. */
  sandbox: z.enum(['auto', 'required', 'off']).default('auto'),
  /** Names of environment variables that commands get although they look like secrets. */
  passEnv: z.array(z.string().min(1)).default([]),
  /** The Bash that runs commands, by name or path. */
  bash: z.string().min(1).default('bash'),
});
export type CommandOptions = z.input<typeof commandOptionsSchema>;
export type CommandSettings = z.output<typeof commandOptionsSchema>;
