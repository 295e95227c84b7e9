import { z } from 'zod';
import { diffPageSchema, diffQuerySchema } from '../diff.ts';
import { onlookers, type RequestTable } from './request.ts';

const contentHash = z
  .string()
  .regex(/^[0-9a-f]{64}$/, 'Expected a SHA-256 in hexadecimal')
  .nullable();

export const diffRequests = {
  'diff.rows': {
    description: 'A page of the coloured diff between two contents that the session has been shown.',
    roles: onlookers,
    input: diffQuerySchema.extend({ before: contentHash, after: contentHash }),
    output: diffPageSchema,
  },
} as const satisfies RequestTable;
