import type { Hunk } from '@countersign/protocol';
import { type Edit, findEdits, findFewEdits } from './edits.ts';

/** Unchanged lines on each side of a change. Edits whose context would touch share a hunk, as in git. */
const contextLines = 3;

/** A hunk as a range of lines, context included, with the edits inside it. */
export interface EditGroup extends Edit {
  edits: Edit[];
}

/** Two texts as lines, each with its ending, and what differs between them. */
export interface Comparison {
  before: string[];
  after: string[];
  hunks: EditGroup[];
}

export interface Outline {
  added: number;
  removed: number;
  hunks: Hunk[];
}

/** Compares two texts line by line. A line whose ending changes has changed. */
export function compare(beforeText: string, afterText: string): Comparison {
  const before = shownLines(beforeText);
  const after = shownLines(afterText);
  return { before, after, hunks: group(findEdits(before, after), before.length) };
}

/** What `compare` gives, or undefined when the texts differ too much for that to be quick. */
export function compareIfQuick(beforeText: string, afterText: string): Comparison | undefined {
  const before = shownLines(beforeText);
  const after = shownLines(afterText);
  const edits = findFewEdits(before, after);
  return edits && { before, after, hunks: group(edits, before.length) };
}

export function outline({ hunks }: Comparison): Outline {
  const edits = hunks.flatMap((hunk) => hunk.edits);
  return {
    added: edits.reduce((sum, edit) => sum + edit.newTo - edit.newFrom, 0),
    removed: edits.reduce((sum, edit) => sum + edit.oldTo - edit.oldFrom, 0),
    hunks: hunks.map(({ oldFrom, oldTo, newFrom, newTo }) => ({
      oldStart: oldFrom + 1,
      oldLines: oldTo - oldFrom,
      newStart: newFrom + 1,
      newLines: newTo - newFrom,
    })),
  };
}

/** The old text with only these hunks applied. They count from 0, in any order. */
export function applyHunks({ before, after, hunks }: Comparison, chosen: Iterable<number>): string {
  let text = '';
  let next = 0;
  for (const index of [...new Set(chosen)].sort((a, b) => a - b)) {
    const hunk = hunks[index];
    if (!hunk) throw new RangeError(`There is no hunk ${index}: the texts differ in ${hunks.length}.`);
    text += before.slice(next, hunk.oldFrom).join('') + after.slice(hunk.newFrom, hunk.newTo).join('');
    next = hunk.oldTo;
  }
  return text + before.slice(next).join('');
}

/** The lines of a text, each with its ending. */
export function splitLines(text: string, lineBreak = '\n'): string[] {
  const lines: string[] = [];
  for (let from = 0; from < text.length; ) {
    const to = text.indexOf(lineBreak, from) + 1 || text.length;
    lines.push(text.slice(from, to));
    from = to;
  }
  return lines;
}

/** The character at which a diff breaks a text: a lone CR only where there is no LF, as classic Mac OS saved them. */
export function lineBreakOf(text: string): string {
  return text.includes('\n') ? '\n' : '\r';
}

function shownLines(text: string): string[] {
  return splitLines(text, lineBreakOf(text));
}

function group(edits: Edit[], oldLength: number): EditGroup[] {
  const hunks: EditGroup[] = [];
  for (const edit of edits) {
    const above = Math.min(contextLines, edit.oldFrom);
    const below = Math.min(contextLines, oldLength - edit.oldTo);
    const end = { oldTo: edit.oldTo + below, newTo: edit.newTo + below };
    const last = hunks.at(-1);
    if (last && edit.oldFrom - above <= last.oldTo) Object.assign(last, end).edits.push(edit);
    else hunks.push({ oldFrom: edit.oldFrom - above, newFrom: edit.newFrom - above, ...end, edits: [edit] });
  }
  return hunks;
}
