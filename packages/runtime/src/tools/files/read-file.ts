import { closeSync, openSync, read, readSync } from 'node:fs';
import { promisify } from 'node:util';
import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { sha256 } from '../../sha256.ts';
import { endsLinesInCr } from '../../workspace/line-endings.ts';
import { notAFile, readFlags } from '../../workspace/read-state.ts';
import { streamDecoder } from '../../workspace/text.ts';
import { binaryFile } from '../../workspace/text-file.ts';
import { defineTool } from '../define-tool.ts';
import { imageTypeOf } from './image-type.ts';
import { Page } from './page.ts';
import { markSeen, stampOf } from './seen.ts';
import { pathSchema, planReading, statTarget, type Target } from './target.ts';
import { count, withRemarks } from './wording.ts';

const readAsync = promisify(read);

/** A file up to this size is read at once. The start of a larger one decides its encoding. */
const headSize = 2 ** 20;
const pieceSize = 2 ** 18;

export const readFileTool = defineTool({
  name: 'read_file',
  description: 'Read a text file as numbered lines.',
  guide:
    'read_file shows each line after its number and a tab; neither is part of the file. For a long file, find the place with search_codebase, then pass offset and limit.',
  sideEffect: 'read',
  input: z.strictObject({
    path: pathSchema,
    offset: z.int().min(0).optional().describe('The number of the first line to show, from 1'),
    limit: z.int().min(1).default(2000).describe('The most lines to show'),
  }),
  output: z.object({
    path: z.string(),
    firstLine: z.int(),
    lines: z.int(),
    /** Left out when a large file was not read to its end. */
    totalLines: z.int().optional(),
    truncated: z.boolean(),
  }),
  plan: ({ path }, context) =>
    planReading(context, path, (path) => say('file.read', 'Read {path}', { path })),
  async execute(execution) {
    const { input, plan, signal } = execution;
    const { name, realPath } = plan.work;
    const firstLine = input.offset || 1;
    const page = new Page(firstLine, input.limit);
    const { version, totalLines } = await fill(page, plan.work, signal);
    if (totalLines !== undefined && firstLine > Math.max(totalLines, 1)) {
      throw new CountersignError(
        'bad-offset',
        `${name} has only ${count(totalLines, 'line')}. Use a smaller offset.`,
      );
    }
    markSeen(execution, realPath, version);
    const next = firstLine + page.lines.length;
    const of = totalLines === undefined ? '' : ` of ${totalLines}`;
    return {
      text: withRemarks(
        page.lines.join('\n'),
        totalLines === 0 && `${name} is empty.`,
        page.cut &&
          `Line ${firstLine} is too long, and its end is left out. search_codebase shows the text around a match in it.`,
        page.full &&
          next - 1 !== totalLines &&
          `Showing lines ${firstLine} to ${next - 1}${of}. Pass offset ${next} to read on.`,
      ),
      data: { path: name, firstLine, lines: page.lines.length, totalLines, truncated: page.full },
    };
  },
});

async function fill(
  page: Page,
  target: Target,
  signal: AbortSignal,
): Promise<{ version: string; totalLines?: number }> {
  // Merely opening a device can have an effect, so its kind is checked first.
  const stats = statTarget(target);
  if (!stats.isFile()) throw notAFile(target.name, stats);
  const file = openSync(target.realPath, readFlags);
  try {
    // One byte more shows whether the file goes on. Some files, as under /proc, state a size of zero.
    const buffer = Buffer.allocUnsafe(Math.min(stats.size || pieceSize, headSize) + 1);
    // A trip through the thread pool costs several times as much as reading a small file.
    const length =
      stats.size <= pieceSize
        ? readSync(file, buffer)
        : (await readAsync(file, buffer, 0, buffer.length, null)).bytesRead;
    const head = buffer.subarray(0, length);
    const whole = length === stats.size && length < buffer.length;
    if (imageTypeOf(head))
      throw new CountersignError('is-image', `${target.name} is an image. Use view_image.`);
    const { decode, wide } = streamDecoder(head, whole);
    const start = decode(head);
    if (start.includes('\0')) throw binaryFile(target.name);
    const inCr = endsLinesInCr(start.slice(0, whole ? undefined : -1));
    const add = (text: string): void => page.add(inCr ? text.replaceAll('\r', '\n') : text);
    add(start);
    const version = whole ? sha256(head) : stampOf(stats);
    const skippable = !wide && !inCr;
    while (!whole) {
      if (page.full) return { version };
      signal.throwIfAborted();
      const { bytesRead } = await readAsync(file, buffer, 0, Math.min(buffer.length, pieceSize), null);
      if (bytesRead === 0) break;
      const piece = buffer.subarray(0, bytesRead);
      if (!(skippable && page.skip(piece))) add(decode(piece));
    }
    return { version, totalLines: page.end() };
  } finally {
    closeSync(file);
  }
}
