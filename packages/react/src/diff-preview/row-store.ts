import type { DiffFile, DiffLayout, DiffPage, DiffQuery, RequestInput } from '@countersign/protocol';
import { messageOf } from '../client/request-error.ts';

/** Answers as the request `diff.rows` does. */
export type LoadRows = (input: RequestInput<'diff.rows'>) => Promise<DiffPage>;

/** What has been fetched of one file, and what the reader has opened. */
export interface FileState {
  layout?: DiffLayout;
  rows: Map<number, DiffPage['rows'][number]>;
  error?: string;
  collapsed?: boolean;
  /** A new file shows more than its opening. */
  expanded?: boolean;
  /** By the first row of a fold: the rows opened at its top and at its bottom. */
  unfolded: Record<number, [top: number, bottom: number]>;
}

export interface RowStore {
  states: FileState[];
  /** Changes with anything. */
  version(): number;
  /** Changes when rows come or go, but not when they are filled in. */
  shape(): number;
  /** Whether the first rows have come, and all that once failed to. */
  drawn(): boolean;
  subscribe(listener: () => void): () => void;
  /** Fetches whatever these rows of a file lack. Call it again after each change, until nothing does. */
  need(file: number, rows: number[]): void;
  update(file: number, change: Partial<FileState>): void;
  retry(): void;
}

const maxPageRows = 1000;

export function createRowStore(
  files: readonly DiffFile[],
  view: DiffQuery['view'],
  load: LoadRows,
): RowStore {
  const states = files.map((): FileState => ({ rows: new Map(), unfolded: {} }));
  const listeners = new Set<() => void>();
  /** A file has one request for text and one for colours under way, so fast scrolling builds no queue. */
  const underWay = new Set<string>();
  /** The files whose text has yet to come: the first, and those that failed. */
  const owed = new Set(files.length > 0 ? [0] : []);
  let version = 0;
  let shape = 0;

  function changed(): void {
    version++;
    for (const listener of listeners) listener();
  }

  function keep(state: FileState, { layout, rows }: DiffPage): void {
    for (const row of rows) {
      if (!row.uncoloured || !state.rows.has(row.index)) state.rows.set(row.index, { ...row });
    }
    if (!layout) return;
    state.layout = layout;
    shape++;
  }

  for (const [file, { firstPage }] of files.entries()) {
    if (view !== 'unified' || !firstPage?.layout) continue;
    keep(states[file] as FileState, firstPage);
    owed.delete(file);
  }

  async function request(file: number, rows?: number[], patient?: boolean): Promise<void> {
    const lane = `${file}${patient}`;
    if (underWay.has(lane) || rows?.length === 0) return;
    underWay.add(lane);
    const { path, before, after } = files[file] as DiffFile;
    const state = states[file] as FileState;
    try {
      const page = await load({ path, before, after, view, rows: rows?.slice(0, maxPageRows), patient });
      keep(state, rows ? { rows: page.rows } : page);
      // Asking again would bring the same answer, without end.
      if (rows ? !state.rows.has(rows[0] as number) : !page.layout)
        throw new Error('The answer had no rows.');
      if (!patient) owed.delete(file);
    } catch (error) {
      // Rows whose colours fail are still there to be read.
      if (patient) for (const row of state.rows.values()) row.uncoloured = undefined;
      else {
        state.error = messageOf(error);
        owed.add(file);
      }
    }
    underWay.delete(lane);
    changed();
  }

  return {
    states,
    version: () => version,
    shape: () => shape,
    drawn: () => owed.size === 0,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    need(file, wanted) {
      const { layout, rows, error } = states[file] as FileState;
      if (error !== undefined) return;
      request(file, layout && wanted.filter((index) => !rows.has(index)));
      request(
        file,
        wanted.filter((index) => rows.get(index)?.uncoloured),
        true,
      );
    },
    update(file, change) {
      Object.assign(states[file] as FileState, change);
      shape++;
      changed();
    },
    retry() {
      for (const [file, state] of states.entries()) {
        if (state.error === undefined) continue;
        state.error = undefined;
        // The rows that failed may be out of sight by now, where nothing would ask for them again.
        request(file);
        changed();
      }
    },
  };
}
