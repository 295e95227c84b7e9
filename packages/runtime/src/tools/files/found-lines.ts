import { isUtf8 } from 'node:buffer';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { endsLinesInCr } from '../../workspace/line-endings.ts';
import { readFlags } from '../../workspace/read-state.ts';
import { type Haystack, pathsIn, ripgrep } from '../../workspace/ripgrep.ts';
import { decodeText, wholeCharacters } from '../../workspace/text.ts';
import { type Hit, hits, notUtf8, windowBytes } from './hits.ts';
import { PlainCopies } from './plain-copies.ts';

export const foundLineSchema = z.object({
  path: z.string(),
  line: z.int(),
  text: z.string(),
  /** It only stands near a match. */
  context: z.boolean().optional(),
});
export type FoundLine = z.infer<typeof foundLineSchema>;

export interface Search {
  /** ripgrep's flags that say what to find, and those that say in which files. */
  matching: string[];
  choosing: string[];
  /** The bytes of a match depend on the file's encoding. */
  beyondAscii: boolean;
  mayShow(path: string): Promise<boolean>;
}

const startBytes = 2 ** 14;

function foundLineOf({ path, line, context, head, cut }: Hit, window?: Buffer): FoundLine {
  const around = window && decodeText(wholeCharacters(window))?.text.split(/\r?\n/);
  const goesOn = around ? around.length === 1 && window.length === windowBytes : cut;
  const text = around ? `…${around[0]}` : (decodeText(head)?.text ?? '');
  return { path, line, text: goesOn ? `${text}…` : text, ...(context && { context }) };
}

/** Whether a file starts as one in UTF-16 does, or one whose lines end in a lone CR. */
async function startsOddly(realPath: string): Promise<boolean> {
  const start = await readPart(realPath, 0, startBytes);
  return /^(fffe|feff)/.test(start.toString('hex', 0, 2)) || endsLinesInCr(start.toString('latin1'));
}

/** Whether ripgrep may have misread the file of these lines. */
async function isDoubtful(lines: Hit[], realPath: string): Promise<boolean> {
  if (lines.some(({ head }) => !isUtf8(head))) return true;
  const isLong = ({ line, head, cut, windowAt }: Hit): boolean =>
    windowAt !== undefined || (line === 1 && (cut || head.includes('\r')));
  return lines.some(isLong) && (await startsOddly(realPath));
}

/** The files in which a search of the bytes could miss a match. */
async function* suspects({ choosing, beyondAscii }: Search, haystack: Haystack): AsyncGenerator<string> {
  const { cwd, file } = haystack;
  if (file !== undefined && (await startsOddly(join(cwd, file)))) yield file;
  if (!beyondAscii) return;
  for await (const piece of ripgrep(['--files-with-matches', ...notUtf8, ...choosing], haystack, '\0'))
    yield* pathsIn(piece);
}

/** ripgrep prints the lines of one file together. */
async function* byFile(all: AsyncIterable<Hit>): AsyncGenerator<[path: string, hits: Hit[]]> {
  let file: [string, Hit[]] | undefined;
  for await (const hit of all) {
    if (file && file[0] !== hit.path) yield file;
    if (file?.[0] !== hit.path) file = [hit.path, []];
    file[1].push(hit);
  }
  if (file) yield file;
}

/** The lines that a search finds in the files that may be shown. */
export async function* foundLines(search: Search, haystack: Haystack): AsyncGenerator<FoundLine> {
  const { matching, choosing, mayShow } = search;
  const copies = new PlainCopies(matching, haystack);
  const copied = new Map<string, boolean>();
  const copy = async (path: string): Promise<void> => {
    if (!copied.has(path)) copied.set(path, await copies.add(path));
  };
  const inCopies = async (): Promise<FoundLine[]> =>
    (await copies.search()).map((found) => foundLineOf(...found));

  for await (const path of suspects(search, haystack)) {
    if (await mayShow(path)) await copy(path);
    if (copies.full) yield* await inCopies();
  }
  for await (const [path, lines] of byFile(hits([...matching, ...choosing], haystack))) {
    if (!(await mayShow(path))) continue;
    const realPath = join(haystack.cwd, path);
    if (await isDoubtful(lines, realPath)) await copy(path);
    if (copies.full) yield* await inCopies();
    if (copied.get(path)) continue;
    for (const hit of lines) {
      const { windowAt: at } = hit;
      yield foundLineOf(hit, at === undefined ? undefined : await readPart(realPath, at, windowBytes));
    }
  }
  yield* await inCopies();
}

async function readPart(realPath: string, position: number, length: number): Promise<Buffer> {
  await using file = await open(realPath, readFlags);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}
