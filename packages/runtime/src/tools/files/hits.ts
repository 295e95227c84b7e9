import { type Haystack, ripgrep } from '../../workspace/ripgrep.ts';

export const windowBytes = 500;
const bytesBeforeMatch = 200;

/** Finds the lines that are not UTF-8. */
export const notUtf8 = ['--invert-match', '--regexp=^[^\\n]*$'];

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
export interface Hit {
  path: string;
  line: number;
  context: boolean;
  /** The start of the line, and whether more follows. */
  head: Buffer;
  cut: boolean;
  /** Where to find the text around a match that lies beyond the head. */
  windowAt?: number;
}

export async function* hits(args: string[], haystack: Haystack): AsyncGenerator<Hit> {
  for await (const piece of ripgrep([...args, ...layout], haystack, '\n')) {
    // Each file has an encoding of its own, so they stay bytes until they are apart.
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
