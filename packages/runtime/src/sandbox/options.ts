import { z } from 'zod';

/** The options that hold for every program that the agent has run. */
export const sandboxOptionsSchema = z.object({
  /** `auto` sandboxes commands where it can, `required` refuses them where it cannot, and `off` never does. */
  sandbox: z.enum(['auto', 'required', 'off']).default('auto'),
  /** Names of environment variables that commands get although they look like secrets. */
  passEnv: z.array(z.string().min(1)).default([]),
});
