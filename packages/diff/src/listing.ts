import type { DiffQuery, DiffRow, DiffSection } from '@countersign/protocol';
import type { Comparison } from './comparison.ts';
import { EditDetail, type Side } from './edit-detail.ts';
import type { Edit } from './edits.ts';
import { countPieces, cutBefore, pieceRange, textAt } from './line.ts';

export type View = NonNullable<DiffQuery['view']>;

/** What one row stands for: a piece of a line on one side or both. */
export interface Slot {
  before: number | undefined;
  after: number | undefined;
  piece: number;
  /** Left out for an unchanged line. */
  edit: Edit | undefined;
}

/** Rows from `index` on, each one line below the last. A file's unchanged lines take few of these, however many. */
interface Run extends Slot {
  index: number;
}

/** A line of more pieces than this has its unchanged pieces folded. */
const mostUnfoldedPieces = 8;
/** Folding a changed line needs its word marks at once, so only this many are folded. */
const mostFoldedLines = 200;
/** Characters that stay in sight on each side of a change within a folded line. */
const markMargin = 60;
const headingLength = 80;

/** Every row of a comparison in one view, folded ones included. A row's text is made only when asked for. */
export class Listing {
  readonly sections: DiffSection[] = [];
  readonly #comparison: Comparison;
  readonly #view: View;
  readonly #details = new Map<Edit, EditDetail>();
  readonly #runs: Run[] = [];
  #rows = 0;
  #foldedLines = 0;

  constructor(comparison: Comparison, view: View) {
    this.#comparison = comparison;
    this.#view = view;
    let oldAt = 0;
    let newAt = 0;
    const passUnchanged = (oldTo: number, hidden: boolean): void => {
      while (oldAt < oldTo) this.#addLine(oldAt++, newAt++, undefined, hidden && view !== 'whole');
    };
    // A fold takes more room than one line, which joins the hunk beside it.
    const worthFolding = (oldTo: number): boolean => oldTo - oldAt > 1;
    let heading: string | undefined;
    let searched = 0;
    for (const hunk of comparison.hunks) {
      if (worthFolding(hunk.oldFrom)) passUnchanged(hunk.oldFrom, true);
      const changedAt = (hunk.edits[0] as Edit).oldFrom;
      heading = findHeading(comparison.before, searched, changedAt) ?? heading;
      searched = changedAt;
      this.sections.push({ rows: 0, heading: heading ?? rangeOf(hunk) });
      for (const edit of hunk.edits) {
        passUnchanged(edit.oldFrom, false);
        this.#addEdit(edit);
        oldAt = edit.oldTo;
        newAt = edit.newTo;
      }
      passUnchanged(hunk.oldTo, false);
    }
    passUnchanged(comparison.before.length, worthFolding(comparison.before.length));
  }

  /** What the row at this position stands for, or undefined past the end. */
  slot(index: number): Slot | undefined {
    if (index >= this.#rows) return undefined;
    let low = 0;
    for (let high = this.#runs.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if ((this.#runs[middle] as Run).index <= index) low = middle;
      else high = middle - 1;
    }
    const run = this.#runs[low] as Run;
    const steps = index - run.index;
    return {
      before: below(run.before, steps),
      after: below(run.after, steps),
      piece: run.piece,
      edit: run.edit,
    };
  }

  /** The row that a slot shows for one of its sides, without colours. */
  row({ piece, edit, ...slot }: Slot, side: Side): DiffRow {
    const at = slot[side] as number;
    const line = textAt(this.#comparison[side], at);
    const [from, to] = pieceRange(line, piece);
    const row: DiffRow = { kind: 'context', text: line.slice(from, to) };
    if (piece > 0) row.continued = true;
    if (!edit) return { ...row, oldLine: (slot.before as number) + 1, newLine: at + 1 };

    const detail = this.#detail(edit);
    const marks = clip(detail.marks(side, at) ?? [], from, to);
    if (marks.length > 0) row.marks = marks;
    const ending = to === line.length && detail.ending(side, at);
    if (ending) row.ending = ending;
    return side === 'before'
      ? { ...row, kind: 'removed', oldLine: at + 1 }
      : { ...row, kind: 'added', newLine: at + 1 };
  }

  #addEdit(edit: Edit): void {
    const { oldFrom, oldTo, newFrom, newTo } = edit;
    const paired = this.#view === 'split' ? Math.min(oldTo - oldFrom, newTo - newFrom) : 0;
    for (let index = 0; index < paired; index++) this.#addLine(oldFrom + index, newFrom + index, edit);
    for (let at = oldFrom + paired; at < oldTo; at++) this.#addLine(at, undefined, edit);
    for (let at = newFrom + paired; at < newTo; at++) this.#addLine(undefined, at, edit);
  }

  #addLine(before: number | undefined, after: number | undefined, edit?: Edit, hidden = false): void {
    const oldPieces = before === undefined ? 0 : countPieces(this.#comparison.before, before);
    const newPieces = after === undefined ? 0 : countPieces(this.#comparison.after, after);
    const pieces = Math.max(oldPieces, newPieces);
    const long = !hidden && pieces > mostUnfoldedPieces && this.#view !== 'whole';
    const worthShowing =
      long && (!edit || this.#foldedLines++ < mostFoldedLines)
        ? this.#piecesWithChanges(before, 'before', edit).union(this.#piecesWithChanges(after, 'after', edit))
        : undefined;
    for (let piece = 0; piece < pieces; piece++) {
      this.#addRow(
        piece < oldPieces ? before : undefined,
        piece < newPieces ? after : undefined,
        piece,
        edit,
      );
      const folded = hidden || (piece > 0 && worthShowing?.has(piece) === false);
      let section = this.sections.at(-1);
      if (!section || (section.folded !== undefined) !== folded) {
        section = folded ? { rows: 0, folded: 0 } : { rows: 0 };
        this.sections.push(section);
      }
      section.rows++;
      if (section.folded !== undefined && piece === 0) section.folded++;
    }
  }

  #addRow(
    before: number | undefined,
    after: number | undefined,
    piece: number,
    edit: Edit | undefined,
  ): void {
    const index = this.#rows++;
    const run = this.#runs.at(-1);
    const continues =
      run?.piece === piece &&
      run.edit === edit &&
      below(run.before, index - run.index) === before &&
      below(run.after, index - run.index) === after;
    if (!continues) this.#runs.push({ index, before, after, piece, edit });
  }

  #piecesWithChanges(at: number | undefined, side: Side, edit: Edit | undefined): Set<number> {
    const pieces = new Set<number>();
    if (at === undefined || !edit) return pieces;
    const lines = this.#comparison[side];
    const text = textAt(lines, at);
    const count = countPieces(lines, at);
    const detail = this.#detail(edit);
    const marks = detail.marks(side, at) ?? [0, text.length];
    for (let piece = 0, mark = 0; piece < count; piece++) {
      const [from, to] = pieceRange(text, piece);
      while ((marks[mark + 1] ?? Infinity) < from - markMargin) mark += 2;
      if ((marks[mark] ?? Infinity) <= to + markMargin) pieces.add(piece);
    }
    return detail.ending(side, at) ? pieces.add(count - 1) : pieces;
  }

  #detail(edit: Edit): EditDetail {
    const detail = this.#details.get(edit) ?? new EditDetail(this.#comparison, edit);
    this.#details.set(edit, detail);
    return detail;
  }
}

function below(line: number | undefined, steps: number): number | undefined {
  return line === undefined ? undefined : line + steps;
}

/** The last line of a range that starts in the margin with a name, as declarations do in most languages. */
function findHeading(lines: string[], from: number, to: number): string | undefined {
  for (let at = to - 1; at >= from; at--) {
    const line = lines[at] as string;
    if (!/^[\p{L}_$]/u.test(line)) continue;
    return line.slice(0, cutBefore(line, headingLength)).replace(/[\s{(:;=]+$/, '');
  }
  return undefined;
}

function rangeOf({ oldFrom, oldTo, newFrom, newTo }: Edit): string {
  return `−${oldFrom + 1},${oldTo - oldFrom} +${newFrom + 1},${newTo - newFrom}`;
}

/** The marks that fall within a piece, measured from its start. */
function clip(marks: number[], from: number, to: number): number[] {
  const clipped: number[] = [];
  for (let index = 0; (marks[index] ?? to) < to; index += 2) {
    const start = Math.max(from, marks[index] as number);
    const end = Math.min(to, marks[index + 1] as number);
    if (start < end) clipped.push(start - from, end - from);
  }
  return clipped;
}
