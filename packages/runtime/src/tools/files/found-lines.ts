import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { readFlags } from '../../workspace/read-state.ts';
import { ripgrep } from '../../workspace/ripgrep.ts';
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
const record = /^\.\/([^\0\n]*)\0(\d+)(?::(\d+):(\d+):|-\d+-)([^\n]*?)\r?$/s;
const cutMark = / \[\.\.\. (?:omitted end of long line|\d+ more match(?:es)?)\]$/;

/** The lines that a search finds in the files that may be shown. */
export async function* foundLines(
  args: string[],
  options: { cwd: string; file?: string; signal: AbortSignal },
  mayShow: (path: string) => boolean,
): AsyncGenerator<FoundLine> {
  for await (const piece of ripgrep([...args, ...layout], { ...options, separator: '\n' })) {
    // Each line has an encoding of its own, so they stay bytes until they are apart.
    for (const raw of piece.toString('latin1').split('\n')) {
      const [, rawPath, line, column, offset, rawText = ''] = record.exec(raw) ?? [];
      const path = Buffer.from(rawPath ?? '', 'latin1').toString();
      if (!path || !mayShow(path)) continue;
      const head = rawText.length > windowBytes ? rawText.replace(cutMark, '') : rawText;
      const cut = head.length < rawText.length;
      const skipped = Number(column) - 1 - bytesBeforeMatch;
      const window =
        cut && skipped > 0 ? await readWindow(join(options.cwd, path), Number(offset) + skipped) : undefined;
      const text = window ?? (decodeText(Buffer.from(head, 'latin1'))?.text ?? '') + (cut ? '…' : '');
      yield { path, line: Number(line), text, ...(column === undefined && { context: true }) };
    }
  }
}

/** Undefined in UTF-16, where ripgrep's offsets are not those of the file. */
async function readWindow(path: string, position: number): Promise<string | undefined> {
  await using file = await open(path, readFlags);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(windowBytes), 0, windowBytes, position);
  const text = decodeText(wholeCharacters(buffer.subarray(0, bytesRead)))?.text;
  if (text === undefined) return undefined;
  const [line, ...later] = text.split(/\r?\n/);
  return `…${line}${later.length === 0 && bytesRead === windowBytes ? '…' : ''}`;
}
