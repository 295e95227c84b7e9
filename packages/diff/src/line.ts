import type { DiffRow } from '@countersign/protocol';

/** A longer line gets no colours, and comes in pieces, so that no row is costly to send or to draw. */
export const longLine = 1000;
const pieceLength = 250;

export function endingOf(line: string): NonNullable<DiffRow['ending']> {
  if (line.endsWith('\r\n')) return 'crlf';
  if (line.endsWith('\r')) return 'cr';
  return line.endsWith('\n') ? 'lf' : 'none';
}

const endingLengths = { crlf: 2, lf: 1, cr: 1, none: 0 };

/** The line at this position, without its ending. */
export function textAt(lines: string[], at: number): string {
  const line = lines[at] ?? '';
  return line.slice(0, line.length - endingLengths[endingOf(line)]);
}

export function countPieces(lines: string[], at: number): number {
  if ((lines[at]?.length ?? 0) <= longLine) return 1;
  const { length } = textAt(lines, at);
  return length <= longLine ? 1 : Math.ceil(length / pieceLength);
}

export function pieceRange(text: string, piece: number): [from: number, to: number] {
  if (text.length <= longLine) return [0, text.length];
  return [cutBefore(text, piece * pieceLength), cutBefore(text, (piece + 1) * pieceLength)];
}

/** The nearest place up to this offset that does not part a surrogate pair. */
export function cutBefore(text: string, offset: number): number {
  return Math.min(text.length, (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset);
}
