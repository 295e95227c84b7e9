import { z } from 'zod';
import { diffFileSchema } from '../diff.ts';
import { idSchema } from '../id.ts';
import { approvers, onlookers, type RequestTable } from './request.ts';

export const checkpointSchema = z.object({
  id: z.string(),
  label: z.string(),
  /** Taken before a user's message, by `create_checkpoint`, or before a rewind so that it can be undone. */
  kind: z.enum(['message', 'manual', 'rewind']),
  /** Its place among the calls and messages of the session. */
  position: z.number(),
  createdAt: z.number(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

/** A file that the agent changed and that a rewind leaves as it is. */
export const keptFileSchema = z.object({
  path: z.string(),
  /**
   * `changed`: someone else has changed it since. `chosen`: the request said to keep it. `repository`: it is part
   * of a `.git` folder. `too-large`: it was over the size limit or the quota. `moved-in`: a command brought it
   * from a place that is not covered. `concurrent`: commands of several sessions were running when it changed.
   */
  reason: z.enum(['changed', 'chosen', 'repository', 'too-large', 'moved-in', 'concurrent']),
});
export type KeptFile = z.infer<typeof keptFileSchema>;

export const rewindPreviewSchema = z.object({
  /** From each file as it is now to what it will be: `deleted` is one that the agent made. */
  files: z.array(diffFileSchema),
  kept: z.array(keptFileSchema),
  notCovered: z.object({
    /** Ignored folders, in which the changes of commands are not followed. At most 50 are named. */
    folders: z.array(z.string()),
    /** Calls whose changes may be missing: background tasks, and commands that could not be followed to their end. */
    calls: z.array(z.object({ id: z.string(), summary: z.string() })),
  }),
  /** How much of the conversation a rewind of it would hide. */
  conversation: z.object({ messages: z.int(), calls: z.int() }),
  /** Pass it to `rewind.apply`, so that no more happens than was shown. */
  digest: z.string(),
});
export type RewindPreview = z.infer<typeof rewindPreviewSchema>;

export const rewindOptionsSchema = z.strictObject({
  /** Defaults to true, unless only `conversation` is asked for. */
  files: z.boolean().optional(),
  conversation: z.boolean().optional(),
  /** Paths of the preview to leave as they are. */
  keep: z.array(z.string()).optional(),
  /** The preview's digest. The rewind fails with `stale-preview` if it would now do something else. */
  digest: z.string().optional(),
});
export type RewindOptions = z.infer<typeof rewindOptionsSchema>;

export const rewindResultSchema = rewindPreviewSchema
  .pick({ files: true, kept: true, notCovered: true })
  .extend({
    /** Rewind to this checkpoint, with the same options, to undo the rewind. */
    undoId: z.string(),
  });
export type RewindResult = z.infer<typeof rewindResultSchema>;

export const rewindRequests = {
  'checkpoints.list': {
    description:
      'List checkpoints, newest first. `before` is the position of the last one on the previous page.',
    roles: onlookers,
    input: z.strictObject({ before: z.int().optional(), limit: z.int().min(1).max(500).optional() }),
    output: z.array(checkpointSchema),
  },
  'checkpoints.create': {
    description: "Take a checkpoint, as a host's own agent loop does before each message of the user.",
    roles: ['agent', 'approver'],
    input: z.strictObject({ label: z.string().max(200), kind: z.enum(['message', 'manual']).optional() }),
    output: checkpointSchema,
  },
  'rewind.preview': {
    description: 'Learn what a rewind would restore, keep and miss. No file changes.',
    roles: approvers,
    input: z.strictObject({ checkpointId: idSchema }),
    output: rewindPreviewSchema,
  },
  'rewind.apply': {
    description: 'Put files, the conversation or both back to a checkpoint.',
    roles: approvers,
    input: rewindOptionsSchema.extend({ checkpointId: idSchema }),
    output: rewindResultSchema,
  },
  'calls.undo': {
    description: 'Put back the files that one call changed, except those that have changed again since.',
    roles: approvers,
    input: z.strictObject({ callId: idSchema }),
    output: rewindResultSchema,
  },
} as const satisfies RequestTable;
