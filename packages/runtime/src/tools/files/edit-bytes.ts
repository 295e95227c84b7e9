import { isUtf8 } from 'node:buffer';
import { changeBytes } from '../../workspace/text-file.ts';
import { type Edit, replaceText } from './replace-text.ts';

const lf = 0x0a;

/** Applies one edit to a file's bytes. Of a UTF-8 file, it decodes only the lines that the edit could touch. */
export function editBytes(name: string, bytes: Buffer, edit: Edit, label: string): Buffer {
  const apply = (part: Buffer): Buffer => changeBytes(name, part, (text) => replaceText(text, edit, label));
  const span = isUtf8(bytes) && !bytes.includes(0) ? spanOfMatches(bytes, edit.old_string) : undefined;
  if (!span) return apply(bytes);
  const [start, end] = span;
  try {
    return Buffer.concat([bytes.subarray(0, start), apply(bytes.subarray(start, end)), bytes.subarray(end)]);
  } catch {
    // An error names lines and near matches of the whole file.
    return apply(bytes);
  }
}

/** Whole lines that hold every match, and one more before them to show the line ending. */
function spanOfMatches(bytes: Buffer, wanted: string): [start: number, end: number] | undefined {
  const longest = wanted.split(/\r?\n/).reduce((a, b) => (b.length > a.length ? b : a));
  const first = longest ? bytes.indexOf(longest) : -1;
  if (first < 0) return undefined;
  // Each LF of the wanted text may stand for two bytes.
  const reach = 2 * Buffer.byteLength(wanted);
  const lineStart = (offset: number): number => (offset > 0 ? bytes.lastIndexOf(lf, offset - 1) + 1 : 0);
  // Searching forwards is much faster, and there is usually just one.
  const last = bytes.includes(longest, first + 1) ? bytes.lastIndexOf(longest) : first;
  const end = bytes.indexOf(lf, last + reach) + 1 || bytes.length;
  return [lineStart(lineStart(first - reach) - 1), end];
}
