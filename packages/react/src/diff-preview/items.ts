import type { DiffFile } from '@countersign/protocol';
import type { FileState } from './row-store.ts';

/** Rows that are hidden. `start` is the first row of the whole fold, which names it. */
export interface Fold {
  start: number;
  rows: number;
  lines: number;
}

/** One entry of the scrolling list. */
export interface Item {
  key: string;
  file: number;
  kind: 'header' | 'pending' | 'notes' | 'bar' | 'rows' | 'more';
  /** A guess in pixels, until it has been measured. */
  size: number;
  /** The hunk that it starts or belongs to, counted within its file. */
  hunk?: number;
  heading?: string;
  fold?: Fold;
  /** The positions of its rows. */
  from?: number;
  to?: number;
}

const rowHeight = 20;
const barHeight = 28;

/** The number of things to choose from. A file without hunks of text counts as one. */
export function countHunks(files: readonly DiffFile[]): number {
  return files.reduce((sum, file) => sum + (file.hunks?.length || 1), 0);
}

export function rowsOf({ from = 0, to = 0 }: Item): number[] {
  return Array.from({ length: to - from }, (_, offset) => from + offset);
}

/** Lays the files out from top to bottom, with at most `blockRows` rows an item. Past `most` items, it lists no rows. */
export function listItems(
  files: readonly DiffFile[],
  states: FileState[],
  blockRows: number,
  most: number,
): Item[] {
  const items: Item[] = [];
  for (const [file, { layout, collapsed, expanded, unfolded }] of states.entries()) {
    const add = (kind: Item['kind'], size: number, rest?: Partial<Item>, name = 0): void => {
      items.push({ key: `${file}${kind}${name}`, file, kind, size, ...rest });
    };
    if (files.length > 1) add('header', 34);
    if (collapsed) continue;
    if (!layout) {
      add('pending', guessHeight(files[file] as DiffFile));
      continue;
    }

    const opening = expanded ? undefined : layout.opening;
    const addRows = (start: number, end: number, hunk?: number): void => {
      const last = Math.min(end, opening?.rows ?? end);
      for (let from = start; from < last && items.length < most; from += blockRows) {
        const to = Math.min(last, from + blockRows);
        add('rows', (to - from) * rowHeight, { from, to, hunk }, from);
      }
    };
    add('notes', 0);
    const { sections } = layout;

    let start = 0;
    let hunk = -1;
    // A file's only hunk needs no bar at the very top: there is nothing to choose between, or to unfold.
    let barDrawn = sections.filter((section) => section.heading !== undefined).length < 2;
    for (const [index, { rows, folded, heading }] of sections.entries()) {
      if (items.length >= most) break;
      const end = start + rows;
      if (folded === undefined) {
        if (heading !== undefined) {
          hunk++;
          if (!barDrawn) add('bar', barHeight, { hunk, heading }, start);
        }
        addRows(start, end, hunk);
        barDrawn = false;
      } else {
        const [top, bottom] = unfolded[start] ?? [0, 0];
        const hidden = rows - top - bottom;
        const next = sections[index + 1]?.heading;
        barDrawn = hidden > 0;
        addRows(start, barDrawn ? start + top : end);
        if (barDrawn) {
          const fold = { start, rows: hidden, lines: folded - top - bottom };
          add('bar', barHeight, { fold, heading: next, hunk: next === undefined ? next : hunk + 1 }, end);
          addRows(end - bottom, end);
        }
      }
      start = end;
    }
    if (opening) add('more', barHeight);
  }
  return items;
}

/** Room for a file that is still loading, so that what lies below it does not jump. */
function guessHeight({ hunks = [], removed = 0, before }: DiffFile): number {
  const rows = hunks.reduce((sum, hunk) => sum + hunk.newLines, removed);
  return Math.max(
    barHeight,
    (before ? rows : Math.min(rows, 24)) * rowHeight + (hunks.length + 1) * barHeight,
  );
}
