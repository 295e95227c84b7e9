import { z } from 'zod';

/** An id that a caller chooses. Control characters are refused because ids reach logs, keys and SQL text. */
export const idSchema = z
  .string()
  .min(1)
  .max(200)
  .regex(/^[^\p{Cc}\p{Cs}]+$/u, 'An id cannot hold control characters');
