import { z } from 'zod';

/** One entry of a conversation. Tool calls stand between messages, ordered by `position`. */
export const messageSchema = z.object({
  id: z.string(),
  role: z.enum(['user', 'assistant', 'notice']),
  text: z.string(),
  position: z.number(),
  /** More text is still to come, as live `text` frames. */
  streaming: z.boolean().optional(),
  turnId: z.string().optional(),
  /** The checkpoint taken just before a user's message. */
  checkpointId: z.string().optional(),
});
export type Message = z.infer<typeof messageSchema>;
