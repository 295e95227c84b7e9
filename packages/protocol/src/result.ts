import { z } from 'zod';

export const endStatusSchema = z.enum([
  'done',
  'failed',
  'denied',
  'cancelled',
  'timed-out',
  'expired',
  'unknown',
]);
export type EndStatus = z.infer<typeof endStatusSchema>;

export const errorSchema = z.object({ code: z.string(), message: z.string(), retryable: z.boolean() });
export type ErrorInfo = z.infer<typeof errorSchema>;

export const imageSchema = z.object({ mediaType: z.string(), data: z.string().describe('Base64') });
export type Image = z.infer<typeof imageSchema>;

/** Result data of this shape shows as a table on the card. */
export const tableSchema = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(z.unknown())),
  truncated: z.boolean(),
});
export type Table = z.infer<typeof tableSchema>;

/** The durable proof that a call ended. Every repeat of the call gets the same one. */
export const receiptSchema = z.object({
  id: z.string(),
  callId: z.string(),
  tool: z.string(),
  version: z.string(),
  digest: z.string().optional(),
  status: endStatusSchema,
  startedAt: z.number().optional(),
  endedAt: z.number(),
  cached: z.boolean().optional(),
  /** The outcome was established after a crash, by the tool's `reconcile`. */
  reconciled: z.boolean().optional(),
});
export type Receipt = z.infer<typeof receiptSchema>;

export const resultSchema = z.object({
  /** `waiting` means that the caller stopped waiting, not the call: repeat it with the same `callId`. */
  status: z.enum([...endStatusSchema.options, 'waiting']),
  /** For the model. */
  text: z.string(),
  /** For programs and cards. */
  data: z.unknown().optional(),
  images: z.array(imageSchema).optional(),
  error: errorSchema.optional(),
  /** The turn should end here. */
  stop: z.boolean().optional(),
  /** Absent when nothing was recorded: the call has not ended, or was refused as a conflict or past a limit. */
  receipt: receiptSchema.optional(),
});
export type Result = z.infer<typeof resultSchema>;
