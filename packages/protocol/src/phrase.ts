import { z } from 'zod';

/** A sentence as a key and values, so that a host can translate it. The English always stands beside it. */
export const phraseSchema = z.object({
  key: z.string(),
  values: z.record(z.string(), z.union([z.string(), z.number()])),
});
export type Phrase = z.infer<typeof phraseSchema>;
