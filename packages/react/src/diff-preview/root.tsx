'use client';
import type { TextChange } from '@countersign/diff/texts';
import type { DiffFile, DiffRow } from '@countersign/protocol';
import { type ComponentType, forwardRef, useEffect, useMemo, useSyncExternalStore } from 'react';
import { createPartContext, type Part, type PartProps } from '../primitives/parts.ts';
import { useLatest } from '../primitives/use-latest.ts';
import { useConnection } from '../provider/hooks.ts';
import { useOptionalClient } from '../provider/provider.tsx';
import { type Translate, useStrings } from '../strings/strings.tsx';
import { countHunks } from './items.ts';
import { createRowStore, type LoadRows, type RowStore } from './row-store.ts';
import { diffPreviewStrings } from './strings.ts';
import { useTextDiffs } from './use-text-diffs.ts';

export interface DiffOptions {
  /** Files as the runtime describes them. Their rows come from the provider, or from `loadRows`. */
  files?: readonly DiffFile[];
  loadRows?: LoadRows;
  /** With no server: one file's texts. Null or left out means that there is no file. */
  before?: string | null;
  after?: string | null;
  /** The name of that file, which also chooses its colours. */
  path?: string;
  /** Its former name, when it is renamed. */
  oldPath?: string;
  /** With no server: several files. */
  changes?: readonly TextChange[];
  /** The chosen hunks, counted from 0 through all files. Left out, all are chosen. */
  hunks?: readonly number[];
  /** Gives each hunk a check box, when there are two or more. The list may be empty. */
  onHunksChange?(hunks: number[]): void;
  /** Called when the first rows have been drawn, when any could not be loaded, and when those have come. */
  onShown?(outcome: 'drawn' | 'failed'): void;
  /** Locks the check boxes. */
  disabled?: boolean;
  /** Folds nothing, and shows all of a new file. */
  whole?: boolean;
  /** Takes the height of its parent, with no frame, in the place of growing to `--cs-diff-max-height`. */
  fill?: boolean;
  /** With false, full screen offers no side-by-side view, and does not look up whether the CSP allows one. */
  sideBySide?: boolean;
  /** The CSP nonce for the styles of the side-by-side view, when it is not the provider's. */
  nonce?: string;
  /** Draws a block of paired rows, in the place of the unified view. */
  splitRows?: ComponentType<{ rows: DiffRow[] }>;
}

export interface Diff extends DiffOptions {
  files: readonly DiffFile[];
  store: RowStore;
  /** False on the server and while hydrating, when no style may be written into the markup. */
  hydrated: boolean;
  /** The number of each file's first hunk, and last the number of all hunks. */
  firstHunks: number[];
  /** Undefined when there is nothing to choose. */
  choose?(from: number, to: number, chosen: boolean): void;
  isChosen(hunk: number): boolean;
  t: Translate<typeof diffPreviewStrings>;
}

const context = /* @__PURE__ */ createPartContext<Diff>('DiffPreview.Root');

/** The state of the nearest `DiffPreview.Root`, for parts of a host's own. */
export function useDiff(): Diff {
  return context.use();
}

const noSource: LoadRows = () =>
  Promise.reject(new Error('DiffPreview needs a CountersignProvider or `loadRows` to show `files`.'));

export const Root: Part<'div', DiffOptions> = /* @__PURE__ */ forwardRef(function Root(
  props: PartProps<'div', DiffOptions>,
  ref,
) {
  const {
    files: given,
    loadRows: givenLoad,
    before = null,
    after = null,
    path = '',
    oldPath,
    changes,
    onShown,
    fill,
    ...others
  } = props;
  const { hunks, onHunksChange, disabled, whole, sideBySide, nonce, splitRows, ...attributes } = others;
  const client = useOptionalClient();
  const local = useTextDiffs(given ? [] : (changes ?? [{ path, oldPath, before, after }]));
  const files = given ?? local.files;
  const connected: LoadRows = client ? (input) => client.request('diff.rows', input) : noSource;
  const loadRows = given ? (givenLoad ?? connected) : local.loadRows;

  const latest = useLatest(loadRows);
  const view = splitRows ? 'split' : whole ? 'whole' : 'unified';
  const identity = JSON.stringify([!loadRows, files.map((file) => [file.path, file.before, file.after])]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: rows depend on the contents, whatever array names them
  const store = useMemo(
    () => createRowStore(files, view, (input) => (latest.current ?? noSource)(input)),
    [identity, view],
  );
  const hydrated = useSyncExternalStore(store.subscribe, store.version, () => -1) >= 0;
  const online = useConnection().status === 'open';
  useEffect(() => {
    if (online) store.retry();
  }, [online, store]);

  const failed = store.states.some(({ error }) => error !== undefined);
  const outcome = failed ? 'failed' : store.drawn() && 'drawn';
  const latestOnShown = useLatest(onShown);
  // biome-ignore lint/correctness/useExhaustiveDependencies: other files are shown anew, even with the same outcome
  useEffect(() => {
    if (outcome) latestOnShown.current?.(outcome);
  }, [outcome, store, latestOnShown]);

  let count = 0;
  const firstHunks = [0];
  for (const file of files) {
    count += countHunks([file]);
    firstHunks.push(count);
  }
  const chosen = useMemo(() => hunks && new Set(hunks), [hunks]);
  const isChosen = (hunk: number): boolean => chosen?.has(hunk) ?? true;
  const choose: Diff['choose'] =
    onHunksChange && count > 1 && files.every((file) => file.hunks)
      ? (from, to, on) =>
          onHunksChange(
            [...Array(count).keys()].filter((hunk) => (hunk >= from && hunk < to ? on : isChosen(hunk))),
          )
      : undefined;

  const t = useStrings(diffPreviewStrings);
  return (
    <context.Provider value={{ ...props, files, loadRows, store, hydrated, firstHunks, choose, isChosen, t }}>
      <div data-cs-part="diff" data-view={view} data-fill={fill ? '' : undefined} {...attributes} ref={ref} />
    </context.Provider>
  );
});
