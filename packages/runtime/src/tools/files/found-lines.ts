import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { endsLinesInCr } from '../../workspace/line-endings.ts';
import { readBytes, readFlags, statOf } from '../../workspace/read-state.ts';
import { type Haystack, ripgrep } from '../../workspace/ripgrep.ts';
import { decodeText, wholeCharacters } from '../../workspace/text.ts';

export const foundLineSchema = z.object({
  path: z.string(),
  line: z.int(),
  text: z.string(),
  /** It only stands near a match. */
  context: z.boolean().optional(),
});
export type FoundLine = z.infer<typeof foundLineSchema>;

const windowBytes = 500;
const bytesBeforeMatch = 200;
const maxConvertedBytes = 2 ** 22;

/** ripgrep's JSON would carry the whole of a minified line, however long, so its plain output is used. */
const layout = [
  '--with-filename',
  '--line-number',
  '--column',
  '--byte-offset',
  '--no-heading',
  '--no-context-separator',
  '--crlf',
  `--max-columns=${windowBytes}`,
  '--max-columns-preview',
  // A line break in a path could pass its lines off as those of another file.
  '--glob=!*\n*',
];

/** Path, line, then column and offset for a match or just the offset for context, then the text. */
const record = /^(?:\.\/)?([^\0\n]*)\0(\d+)(?::(\d+):(\d+):|-\d+-)([^\n]*?)\r?$/s;
const cutMark = / \[\.\.\. (?:omitted end of long line|\d+ more match(?:es)?)\]$/;

/** One line of ripgrep's output. */
interface Hit {
  path: string;
  line: number;
  context: boolean;
  /** The start of the line, and whether more follows. */
  head: Buffer;
  cut: boolean;
  /** Where to find the text around a match that lies beyond the head. */
  windowAt?: number;
}

async function* hits(args: string[], haystack: Haystack): AsyncGenerator<Hit> {
  for await (const piece of ripgrep([...args, ...layout], haystack, '\n')) {
    // Each line has an encoding of its own, so they stay bytes until they are apart.
    for (const raw of piece.toString('latin1').split('\n')) {
      const [, path, line, column, offset, text = ''] = record.exec(raw) ?? [];
      if (!path) continue;
      const head = text.length > windowBytes ? text.replace(cutMark, '') : text;
      const cut = head.length < text.length;
      const skipped = Number(column) - 1 - bytesBeforeMatch;
      yield {
        path: Buffer.from(path, 'latin1').toString(),
        line: Number(line),
        context: column === undefined,
        head: Buffer.from(head.replaceAll('\0', ' '), 'latin1'),
        cut,
        windowAt: cut && skipped > 0 ? Number(offset) + skipped : undefined,
      };
    }
  }
}

function foundLineOf({ path, line, context, head, cut }: Hit, window?: Buffer): FoundLine {
  const around = window && decodeText(wholeCharacters(window))?.text.split(/\r?\n/);
  const goesOn = around ? around.length === 1 && window.length === windowBytes : cut;
  const text = around ? `…${around[0]}` : (decodeText(head)?.text ?? '');
  return { path, line, text: goesOn ? `${text}…` : text, ...(context && { context }) };
}

/** The lines that a search finds in the files that may be shown. */
export async function* foundLines(
  args: string[],
  haystack: Haystack,
  mayShow: (path: string) => Promise<boolean>,
): AsyncGenerator<FoundLine> {
  // The lines of one file come together.
  let looked: { path: string; converted?: Buffer } | undefined;
  for await (const hit of hits(args, haystack)) {
    const { path, line, windowAt } = hit;
    if (!(await mayShow(path)) || (looked?.path === path && looked.converted)) continue;
    const realPath = join(haystack.cwd, path);
    const isDoubtful = windowAt !== undefined || (line === 1 && (hit.cut || hit.head.includes('\r')));
    if (isDoubtful && looked?.path !== path) looked = { path, converted: await asPlainLines(realPath) };
    const input = looked?.path === path && looked.converted;
    if (!input) {
      yield foundLineOf(hit, windowAt === undefined ? undefined : await readWindow(realPath, windowAt));
      continue;
    }
    for await (const again of hits(args, { ...haystack, input })) {
      const at = again.windowAt;
      if (again.line >= line)
        yield foundLineOf(
          { ...again, path },
          at === undefined ? undefined : input.subarray(at, at + windowBytes),
        );
    }
  }
}

/**
 * To ripgrep, lines that end in a lone CR are one line, and its offsets in UTF-16 are not those of the file. This
 * gives such a file as UTF-8 with LFs, to be searched again.
 */
async function asPlainLines(realPath: string): Promise<Buffer | undefined> {
  const stats = statOf(realPath);
  if (!stats?.isFile() || stats.size > maxConvertedBytes) return undefined;
  const decoded = decodeText(await readBytes(realPath, stats));
  if (decoded && endsLinesInCr(decoded.text)) return Buffer.from(decoded.text.replaceAll('\r', '\n'));
  return decoded?.encoding.startsWith('utf-16') ? Buffer.from(decoded.text) : undefined;
}

async function readWindow(realPath: string, position: number): Promise<Buffer> {
  await using file = await open(realPath, readFlags);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(windowBytes), 0, windowBytes, position);
  return buffer.subarray(0, bytesRead);
}
