import type { DiffFile, DiffLayout, DiffPage, DiffQuery, RequestInput } from '@countersign/protocol';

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
  let version = 0;
  let shape = 0;

  function changed(): void {
    version++;
    for (const listener of listeners) listener();
  }

  async function request(file: number, rows?: number[], patient?: boolean): Promise<void> {
    const lane = `${file}${patient}`;
    if (underWay.has(lane) || rows?.length === 0) return;
    underWay.add(lane);
    const { path, before, after } = files[file] as DiffFile;
    const state = states[file] as FileState;
    try {
      const page = await load({ path, before, after, view, rows: rows?.slice(0, maxPageRows), patient });
      for (const row of page.rows) {
        if (!row.uncoloured || !state.rows.has(row.index)) state.rows.set(row.index, row);
      }
      // Asking again would bring the same answer, without end.
      if (rows ? !state.rows.has(rows[0] as number) : !page.layout)
        throw new Error('The answer had no rows.');
      if (!rows) {
        state.layout = page.layout;
        shape++;
      }
    } catch (error) {
      state.error = error instanceof Error ? error.message : String(error);
    }
    underWay.delete(lane);
    changed();
  }

  return {
    states,
    version: () => version,
    shape: () => shape,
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
      const failed = states.filter((state) => state.error !== undefined);
      for (const state of failed) state.error = undefined;
      if (failed.length > 0) changed();
    },
  };
}
