import { z } from 'zod';

/** A run of changes that a person can take or leave. Line numbers start at 1. */
export const hunkSchema = z.object({
  oldStart: z.int(),
  oldLines: z.int(),
  newStart: z.int(),
  newLines: z.int(),
});
export type Hunk = z.infer<typeof hunkSchema>;

/** One changed file. Its contents stay in the runtime, which sends rows of the diff in pages. */
export const diffFileSchema = z.object({
  /** From the workspace root, or absolute when it lies outside. */
  path: z.string(),
  oldPath: z.string().optional(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  /** SHA-256 of the contents, or null where there is no file. */
  before: z.string().nullable(),
  after: z.string().nullable(),
  /** Permission and type bits, given only when they change or the file is a symlink. */
  oldMode: z.int().optional(),
  newMode: z.int().optional(),
  /** The rest is filled in when a person is asked. */
  binary: z.boolean().optional(),
  added: z.int().optional(),
  removed: z.int().optional(),
  hunks: z.array(hunkSchema).optional(),
});
export type DiffFile = z.infer<typeof diffFileSchema>;
