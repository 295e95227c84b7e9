import { z } from 'zod';

/** A run of changes that a person can take or leave. Line numbers start at 1. */
export const hunkSchema = z.object({
  oldStart: z.int(),
  oldLines: z.int(),
  newStart: z.int(),
  newLines: z.int(),
});
export type Hunk = z.infer<typeof hunkSchema>;

const diffLineSchema = z.object({
  kind: z.enum(['context', 'removed', 'added']),
  oldLine: z.int().optional(),
  newLine: z.int().optional(),
  /** Without its line ending. */
  text: z.string(),
  /** It carries on the row above: a long line comes as several rows. */
  continued: z.boolean().optional(),
  /** Given where a reader could miss it: a missing last newline, a lone CR, or endings that differ. */
  ending: z.enum(['lf', 'crlf', 'cr', 'none']).optional(),
  /**
   * Pairs of an end offset in `text` and a kind of syntax: 0 plain, 1 comment, 2 keyword, 3 string,
   * 4 constant, 5 function, 6 type, 7 tag. What they leave over is plain.
   */
  colours: z.array(z.int()).optional(),
  /** Pairs of a start and an end offset in `text`: the words that changed. */
  marks: z.array(z.int()).optional(),
});

export const diffRowSchema = diffLineSchema.extend({
  /** In the split view: the added row that stands beside this removed one. */
  beside: diffLineSchema.optional(),
});
export type DiffRow = z.infer<typeof diffRowSchema>;

/** A run of rows. The sections of a file follow each other, and together cover all its rows. */
export const diffSectionSchema = z.object({
  rows: z.int(),
  /** It is hidden at first, and holds this many unchanged lines: 0 for an unchanged part of one long line. */
  folded: z.int().optional(),
  /** A hunk starts here. This is the declaration that it lies in, or else its range of lines. */
  heading: z.string().optional(),
});
export type DiffSection = z.infer<typeof diffSectionSchema>;

/** All that a reader needs to place the rows of a file before it has fetched them. */
export const diffLayoutSchema = z.object({
  added: z.int(),
  removed: z.int(),
  /** The number of lines on the longer side. */
  lines: z.int(),
  sections: z.array(diffSectionSchema),
  /** Why there are no rows, when the contents cannot be shown as text. */
  opaque: z.enum(['binary', 'too-large']).optional(),
  /** The size of each side in bytes, when it is opaque. */
  sizes: z.tuple([z.int(), z.int()]).optional(),
  /** The encoding of each side, when it changes. */
  encodings: z.tuple([z.string(), z.string()]).optional(),
  /** For a long new file: the rows that hold its opening, the length of the last of them, and what follows. */
  opening: z.object({ rows: z.int(), lastLength: z.int(), characters: z.int(), lines: z.int() }).optional(),
});
export type DiffLayout = z.infer<typeof diffLayoutSchema>;

const maxPageRows = 1000;

export const diffQuerySchema = z.strictObject({
  /** Chooses the grammar. */
  path: z.string().max(4096),
  /** `split` pairs removed rows with added ones. `whole` folds nothing. */
  view: z.enum(['unified', 'split', 'whole']).optional(),
  /** The rows wanted, counted from 0. Left out: the layout, and the first rows that are not folded. */
  rows: z.array(z.int().min(0)).max(maxPageRows).optional(),
  /** Wait for a grammar that is still loading, rather than answer with plain rows. */
  patient: z.boolean().optional(),
});
export type DiffQuery = z.infer<typeof diffQuerySchema>;

export const diffPageSchema = z.object({
  layout: diffLayoutSchema.optional(),
  /** Each row with its position. One that is still `uncoloured` is worth asking for again. */
  rows: z.array(diffRowSchema.extend({ index: z.int(), uncoloured: z.boolean().optional() })),
});
export type DiffPage = z.infer<typeof diffPageSchema>;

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
  /**
   * What `diff.rows` would first answer in the unified view. It is never stored: a socket adds it to the first
   * file of a new question, so that a page can draw the question and its rows at once.
   */
  firstPage: diffPageSchema.optional(),
});
export type DiffFile = z.infer<typeof diffFileSchema>;
