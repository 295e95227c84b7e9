import type { Stats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type FileChange, type FileState, fileState } from '../workspace/file-change.ts';
import { readBytes, statOf } from '../workspace/read-state.ts';

const maxEntries = 5000;
const maxTotalBytes = 64 * 2 ** 20;
const maxNamed = 50;

export interface OverlayChanges {
  changes: FileChange[];
  /** Absolute paths. Files alone cannot tell of an empty folder. */
  folders: { made: string[]; removed: string[] };
  /** Why these changes cannot stand in for the command's, if they cannot. */
  incomplete?: string;
}

/** Which of these paths, given from the workspace root, are gone when seen through the overlay. */
export type FindGone = (paths: string[]) => Promise<string[]>;

/** One path that the command touched, in the workspace and in the overlay's upper folder. */
interface Entry {
  path: string;
  lower?: Stats;
  upper?: Stats;
}

/** An overlay marks what was deleted with a device numbered 0. */
const isWhiteout = (stats: Stats): boolean => stats.isCharacterDevice() && stats.rdev === 0;

/** `gap` says why some are missing. */
async function touchedEntries(
  workspace: string,
  upper: string,
  findGone: FindGone,
): Promise<{ entries: Entry[]; gap?: string }> {
  const entries: Entry[] = [];
  let gap: string | undefined;
  const untouchedIn = new Map<string, string[]>();

  async function visit(path: string, inLower: boolean, inUpper: boolean): Promise<void> {
    if (entries.length > maxEntries) {
      gap ??= `It changes more than ${maxEntries} files, and only the first are shown.`;
      return;
    }
    const lower = inLower ? statOf(join(workspace, path)) : undefined;
    const marked = inUpper ? statOf(join(upper, path)) : undefined;
    if (inUpper && !marked) {
      gap ??= `The name of ${path} is not UTF-8.`;
      return;
    }
    const entry = { path, lower, upper: marked && !isWhiteout(marked) ? marked : undefined };
    entries.push(entry);
    const was = new Set(lower?.isDirectory() ? await readdir(join(workspace, path)) : []);
    const now = new Set(entry.upper?.isDirectory() ? await readdir(join(upper, path)) : []);
    for (const name of [...now].sort()) await visit(join(path, name), was.has(name), true);
    const others = [...was.difference(now)].sort().map((name) => join(path, name));
    if (!entry.upper?.isDirectory()) for (const other of others) await visit(other, true, false);
    else if (others.length > 0) untouchedIn.set(path, others);
  }
  await visit('.', true, true);

  // A folder that was removed and made again hides all that it held. Only an extended attribute says so, which
  // Node cannot read, so one of its old entries is looked for through the overlay.
  untouchedIn.delete('.');
  const witnesses = [...untouchedIn.values()].flatMap((paths) => paths.slice(0, 1));
  for (const witness of witnesses.length > 0 ? await findGone(witnesses) : []) {
    for (const path of untouchedIn.get(dirname(witness)) ?? []) await visit(path, true, false);
  }
  return { entries: entries.slice(1).sort((a, b) => (a.path < b.path ? -1 : 1)), gap };
}

/** Joins a deleted file and a new one with the same contents. */
function withRenames(changes: FileChange[]): FileChange[] {
  const deleted = Map.groupBy(
    changes.filter((change) => !change.after && change.before?.bytes.length),
    (change) => change.before?.hash,
  );
  const moved = new Set<FileChange>();
  const paired = changes.map((change) => {
    const source = change.before ? undefined : deleted.get(change.after?.hash)?.shift();
    if (!source) return change;
    moved.add(source);
    return { ...change, before: source.before, from: { path: source.path, realPath: source.realPath } };
  });
  return paired.filter((change) => !moved.has(change));
}

const bytesOf = ({ lower, upper }: Entry): number =>
  [lower, upper].reduce((sum, stats) => sum + (stats?.isFile() ? stats.size : 0), 0);

/** The largest files, without which the rest can be held in memory. */
function tooLarge(entries: Entry[]): Entry[] {
  let total = 0;
  return entries
    .toSorted((a, b) => bytesOf(a) - bytesOf(b))
    .filter((entry) => {
      total += bytesOf(entry);
      return total > maxTotalBytes;
    })
    .reverse();
}

function describeTooLarge(entries: Entry[]): string {
  const named = entries
    .slice(0, maxNamed)
    .map(({ path, lower, upper }) => `${path} (${!lower ? 'added' : upper ? 'modified' : 'deleted'})`);
  if (entries.length > maxNamed) named.push(`and ${entries.length - maxNamed} more`);
  return `Its files hold more than 64 MB, before and after together, so these are not shown: ${named.join(', ')}.`;
}

const isSpecial = (stats?: Stats): boolean =>
  stats !== undefined && !stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink();

async function stateOf(path: string, stats?: Stats): Promise<FileState | null> {
  if (!stats || stats.isDirectory()) return null;
  return fileState(await readBytes(path, stats, stats.size), stats.mode);
}

/**
 * Reads what a command left in an overlay's upper folder as changes to the workspace, as far as they can be shown.
 * `startedAt` is the file system's time when the command began.
 */
export async function overlayChanges(
  workspace: string,
  upper: string,
  startedAt: number,
  findGone: FindGone,
): Promise<OverlayChanges> {
  const { entries, gap } = await touchedEntries(workspace, upper, findGone);
  const unshown = new Set(tooLarge(entries));
  let fault = gap;
  const changes: FileChange[] = [];
  const folders: OverlayChanges['folders'] = { made: [], removed: [] };
  for (const { path, lower, upper: top } of entries.filter((entry) => !unshown.has(entry))) {
    const realPath = join(workspace, path);
    if (lower?.isDirectory() && top?.isDirectory()) {
      if (lower.mode !== top.mode) fault ??= `It changes the permissions of the folder ${path}.`;
      continue;
    }
    if (isSpecial(lower) || isSpecial(top)) {
      fault ??= `${path} is a FIFO, socket or device.`;
      continue;
    }
    if (top?.isDirectory()) folders.made.push(realPath);
    if (lower?.isDirectory()) folders.removed.push(realPath);
    const [before, after] = [await stateOf(realPath, lower), await stateOf(join(upper, path), top)];
    // The command may have worked from the earlier contents, and applying its result would undo that save.
    if (before && (statOf(realPath)?.ctimeMs ?? Infinity) > startedAt) {
      fault ??= `${path} changed while the preview ran. Preview again.`;
    } else if (before?.hash !== after?.hash || before?.mode !== after?.mode) {
      changes.push({ path: realPath, realPath, before, after });
    }
  }
  const faults = [fault, unshown.size > 0 && describeTooLarge([...unshown])].filter(Boolean);
  return { changes: withRenames(changes), folders, incomplete: faults.join(' ') || undefined };
}
