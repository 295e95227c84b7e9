import { z } from 'zod';
import { sideEffectSchema } from './effect.ts';

export const toolInfoSchema = z.object({
  name: z.string(),
  version: z.string(),
  description: z.string(),
  sideEffect: sideEffectSchema,
  inputSchema: z.record(z.string(), z.unknown()),
  outputSchema: z.record(z.string(), z.unknown()).optional(),
  guide: z.string().optional(),
  enabled: z.boolean(),
  guideEnabled: z.boolean(),
  /** The host switched it off, so a user cannot switch it on. */
  locked: z.boolean(),
  /** Estimated prompt tokens of its definition and of its guide. */
  tokens: z.object({ definition: z.int(), guide: z.int() }),
});
export type ToolInfo = z.infer<typeof toolInfoSchema>;
