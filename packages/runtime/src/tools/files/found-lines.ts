import { isUtf8 } from 'node:buffer';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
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

function foundLineOf({ path, line, context, head, cut }: Hit, window?: Buffer): FoundLine {
  const around = window && decodeText(wholeCharacters(window))?.text.split(/\r?\n/);
  const goesOn = around ? around.length === 1 && window.length === windowBytes : cut;
  const text = around ? `…${around[0]}` : (decodeText(head)?.text ?? '');
  return { path, line, text: goesOn ? `${text}…` : text, ...(context && { context }) };
}

/** Whether ripgrep may have misread the file of this line. */
function isDoubtful({ line, head, cut, windowAt }: Hit): boolean {
  return windowAt !== undefined || (line === 1 && (cut || head.includes('\r'))) || !isUtf8(head);
}

/** The files in which a search of the bytes could miss a match. */
async function* suspects({ choosing, beyondAscii }: Search, haystack: Haystack): AsyncGenerator<string> {
  const { cwd, file } = haystack;
  // Without a mark, UTF-16 shows only in its NULs.
  if (file !== undefined && (await readWindow(join(cwd, file), 0)).includes(0)) yield file;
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
    if (lines.some(isDoubtful)) await copy(path);
    if (copies.full) yield* await inCopies();
    if (copied.get(path)) continue;
    for (const hit of lines) {
      const { windowAt: at } = hit;
      yield foundLineOf(hit, at === undefined ? undefined : await readWindow(join(haystack.cwd, path), at));
    }
  }
  yield* await inCopies();
}

async function readWindow(realPath: string, position: number): Promise<Buffer> {
  await using file = await open(realPath, readFlags);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(windowBytes), 0, windowBytes, position);
  return buffer.subarray(0, bytesRead);
}
