import { z } from 'zod';

/** The options that hold for every program that the agent has run. */
export const sandboxOptionsSchema = z.object({
  sandbox: z
    .enum(['auto', 'required', 'off'])
    .default('auto')
    .describe(
      '`auto` sandboxes commands where it can, `required` refuses them where it cannot, and `off` never does',
    ),
  passEnv: z
    .array(z.string().min(1))
    .default([])
    .describe('Names of environment variables that commands get although they look like secrets'),
});
