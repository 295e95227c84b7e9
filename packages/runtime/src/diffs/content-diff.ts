import { applyHunks, type Comparison, lineBreakOf, outline } from '@countersign/diff';
import type { DiffFile, DiffLayout } from '@countersign/protocol';
import { type DecodedText, decodeText, encodeText } from '../workspace/text.ts';

export type FileOutline = Pick<DiffFile, 'binary' | 'added' | 'removed' | 'hunks'>;

/** Beyond either limit, on either side, a file is described rather than compared. */
export const maxBytes = 32 * 1024 * 1024;
const maxLines = 400_000;

/** The bytes of both sides. Null means that there is no file. */
export type Contents = [before: Uint8Array | null, after: Uint8Array | null];

export interface Texts {
  before: DecodedText;
  after: DecodedText;
}

export const opaqueOutline: FileOutline = { binary: true, added: 0, removed: 0, hunks: [] };

export function sizesOf([before, after]: Contents): [number, number] {
  return [before?.length ?? 0, after?.length ?? 0];
}

export function opaqueLayout(opaque: DiffLayout['opaque'], contents: Contents): DiffLayout {
  return { added: 0, removed: 0, lines: 0, sections: [], opaque, sizes: sizesOf(contents) };
}

/** Both sides as text, or the reason why they cannot be compared. A missing side is empty. */
export function decodeContents(contents: Contents): Texts | NonNullable<DiffLayout['opaque']> {
  const before = contents[0] && decodeText(contents[0]);
  const after = contents[1] && decodeText(contents[1], before?.encoding);
  if (before === undefined || after === undefined) return 'binary';
  if ([before, after].some((side) => side && hasTooManyLines(side.text))) return 'too-large';
  const { encoding = 'utf-8', bom = false } = before ?? after ?? {};
  const empty = { encoding, bom, text: '' };
  return { before: before ?? empty, after: after ?? empty };
}

function hasTooManyLines(text: string): boolean {
  if (text.length <= maxLines) return false;
  let lines = 0;
  const end = lineBreakOf(text);
  for (let at = text.indexOf(end); at >= 0 && lines <= maxLines; at = text.indexOf(end, at + 1)) lines++;
  return lines > maxLines;
}

export function textOutline(comparison: Comparison): FileOutline {
  return { binary: false, ...outline(comparison) };
}

/** The name of each side's encoding, when they differ: no row would show it. */
export function encodingChange({ before, after }: Texts): DiffLayout['encodings'] {
  const name = ({ encoding, bom }: DecodedText): string => encoding.toUpperCase() + (bom ? ' BOM' : '');
  return name(before) === name(after) ? undefined : [name(before), name(after)];
}

/** The old file with these hunks applied, saved as the old file was. */
export function applyToBytes({ before }: Texts, comparison: Comparison, hunks: number[]): Buffer {
  return encodeText(applyHunks(comparison, hunks), before);
}
