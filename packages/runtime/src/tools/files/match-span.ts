import { isUtf8 } from 'node:buffer';

const lf = 0x0a;
/** The engine skips ahead by a table of this many characters at most, and can crawl on a longer text. */
const anchorLength = 200;

/** Whole lines of a UTF-8 text that hold every match, and one more before them to show the line ending. */
export function spanOfMatches(bytes: Buffer, wanted: string): [start: number, end: number] | undefined {
  const longest = wanted.split(/\r?\n/).reduce((a, b) => (b.length > a.length ? b : a));
  const anchor = longest.trim().slice(0, anchorLength);
  const first = anchor ? bytes.indexOf(anchor) : -1;
  if (first < 0 || !isUtf8(bytes) || bytes.includes(0)) return undefined;
  // Each LF of the wanted text may stand for two bytes.
  const reach = 2 * Buffer.byteLength(wanted);
  const lineStart = (offset: number): number => (offset > 0 ? bytes.lastIndexOf(lf, offset - 1) + 1 : 0);
  // Searching forwards is much faster, and there is usually just one.
  const last = bytes.includes(anchor, first + 1) ? bytes.lastIndexOf(anchor) : first;
  const end = bytes.indexOf(lf, last + reach) + 1 || bytes.length;
  return [lineStart(lineStart(first - reach) - 1), end];
}
