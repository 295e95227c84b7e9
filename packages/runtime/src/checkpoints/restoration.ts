import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { KeptFile } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import type { FileChange, FileState } from '../workspace/file-change.ts';
import { entryOf } from '../workspace/location.ts';
import { ancestors, displayPath } from '../workspace/paths.ts';
import { readFileState, statOf } from '../workspace/read-state.ts';
import { folderState, isFolder, type JournalRow, type PathChange, type PathState } from './journal.ts';

/** What it takes to put changes back. */
export interface Restoration {
  /** From now to then, folders included, parents first. */
  paths: PathChange[];
  files: FileChange[];
  kept: Map<string, KeptFile['reason']>;
}

export type PastChange = PathChange & Pick<JournalRow, 'landed'>;

interface Step extends PathChange {
  now: FileState | null;
  past: FileState | null;
}

const stepsPerTurn = 50;

function isSame(a: PathState | null, b: PathState | null): boolean {
  return a?.hash === b?.hash && (a?.mode === undefined || b?.mode === undefined || a.mode === b.mode);
}

/**
 * Walks a path's changes backwards from its present state. A change that is not on the disk, as after a kill, is
 * passed over. Undefined when somebody else has been at the file: the chain breaks, or they chose an earlier state.
 */
function stateBefore(history: PastChange[], present: PathState | null): PathState | null | undefined {
  let state = present;
  const chosen: (PathState | null)[] = [];
  for (const { before, after, landed } of history.toReversed()) {
    if (isSame(state, after)) state = before;
    else if (!isSame(state, before)) return undefined;
    else if (landed) chosen.push(state);
  }
  return chosen.every((theirs) => isSame(theirs, state)) ? state : undefined;
}

/** Plans to put these changes back, given oldest first, except where that would undo somebody else's work. */
export async function planRestoration(
  core: SessionCore,
  changes: PastChange[],
  keep: string[] = [],
): Promise<Restoration> {
  const chosen = new Set(keep);
  const kept: Restoration['kept'] = new Map();
  const steps = new Map<string, Step>();
  const histories = [...Map.groupBy(changes, (change) => change.path)].sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [index, [path, history]] of histories.entries()) {
    if (index % stepsPerTurn === 0) await setImmediate();
    const step = chosen.has(displayPath(core.workspace, path))
      ? 'chosen'
      : await planStep(core, path, history, steps);
    if (typeof step === 'object') steps.set(path, step);
    else if (step && history.some(concernsFile)) kept.set(path, step);
  }

  const hold = (path: string): void => {
    steps.delete(path);
    kept.set(path, 'changed');
  };
  // A file that was moved, and cannot go back, must not vanish from its new place either.
  const stranded = new Set(
    changes.flatMap(({ path, before, after }) => (kept.has(path) && !after && before?.hash) || []),
  );
  for (const { path, now, past } of steps.values()) {
    if (now?.bytes.length && !past && stranded.has(now.hash)) hold(path);
  }
  for (const { path, before, past } of steps.values()) {
    if (isFolder(before) && past && !(await willBeEmpty(path, steps))) hold(path);
  }

  const due = [...steps.values()];
  return {
    paths: due.map(({ path, before, after }) => ({ path, before, after })),
    files: due.flatMap(({ path, now, past }) =>
      now || past ? { path, realPath: path, before: now, after: past } : [],
    ),
    kept,
  };
}

function concernsFile({ before, after }: PathChange): boolean {
  return !(before || after) || [before, after].some((state) => state && !isFolder(state));
}

/** A step, the reason why there can be none, or undefined when none is needed. */
async function planStep(
  core: SessionCore,
  path: string,
  history: PastChange[],
  earlier: Map<string, Step>,
): Promise<Step | KeptFile['reason'] | undefined> {
  if (displayPath(core.workspace, path).toLowerCase().split(/[\\/]/).includes('.git')) return 'repository';
  const uncovered = history.find((change) => change.uncovered)?.uncovered;
  if (uncovered) return uncovered;

  const present = await presentState(path).catch(() => undefined);
  if (!present) return 'changed';
  const { state, now, blocker } = present;
  const wanted = stateBefore(history, state);
  if (wanted === undefined) return 'changed';
  if (isSame(wanted, state)) return undefined;
  if (blocker && !isFolder(earlier.get(blocker)?.after)) return 'changed';
  try {
    const past = wanted && !isFolder(wanted) ? { ...wanted, bytes: await core.contents(wanted.hash) } : null;
    return { path, before: state, after: wanted, now, past };
  } catch (error) {
    if (error instanceof CountersignError && error.code === 'not-found') return 'too-large';
    throw error;
  }
}

/** `blocker` is a file or a symlink that stands where a folder above the path was. Nothing is read through it. */
async function presentState(
  path: string,
): Promise<{ state: PathState | null; now: FileState | null; blocker?: string }> {
  const stats = entryOf(path) === path ? statOf(path) : undefined;
  if (stats?.isDirectory()) return { state: folderState(stats.mode), now: null };
  const now = stats ? await readFileState(path) : null;
  if (now) return { state: { hash: now.hash, mode: now.mode }, now };
  return {
    state: null,
    now,
    blocker: [...ancestors(path)].findLast((folder) => statOf(folder)?.isDirectory() === false),
  };
}

async function willBeEmpty(folder: string, steps: Map<string, Step>): Promise<boolean> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.every((entry) => steps.get(join(entry.parentPath, entry.name))?.after === null);
}
