import { z } from 'zod';
import { historySchema, sessionInfoSchema, snapshotSchema } from '../session.ts';
import { approvers, onlookers, type RequestTable } from './request.ts';

export const sessionRequests = {
  'sessions.list': {
    description: 'List the sessions that the principal may see, newest first.',
    roles: onlookers,
    sessionless: true,
    input: z.strictObject({}),
    output: z.array(sessionInfoSchema),
  },
  'sessions.snapshot': {
    description: 'Read the present state of a session without subscribing to it.',
    roles: onlookers,
    input: z.strictObject({}),
    output: snapshotSchema,
  },
  'sessions.history': {
    description: 'Read the page of calls and messages before a position.',
    roles: onlookers,
    input: z.strictObject({ before: z.int().optional(), limit: z.int().min(1).max(500).optional() }),
    output: historySchema,
  },
  'sessions.end': {
    description: "Cancel the session's open calls and tasks, and drop its rules and mode. History stays.",
    roles: approvers,
    input: z.strictObject({}),
    output: z.null(),
  },
} as const satisfies RequestTable;
