import type { Stats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CountersignError } from '../countersign-error.ts';
import { type FileChange, type FileState, fileState } from '../workspace/file-change.ts';
import { readBytes, statOf } from '../workspace/read-state.ts';

const maxEntries = 5000;
const maxTotalBytes = 64 * 2 ** 20;

export interface OverlayChanges {
  changes: FileChange[];
  /** Absolute paths. Files alone cannot tell of an empty folder. */
  folders: { made: string[]; removed: string[] };
}

/** Which of these paths, given from the workspace root, are gone when seen through the overlay. */
export type FindGone = (paths: string[]) => Promise<string[]>;

/** One path that the command touched, in the workspace and in the overlay's upper folder. */
interface Entry {
  path: string;
  lower?: Stats;
  upper?: Stats;
}

const cannotStandIn = (reason: string): CountersignError => new CountersignError('trial-incomplete', reason);

/** An overlay marks what was deleted with a device numbered 0. */
const isWhiteout = (stats: Stats): boolean => stats.isCharacterDevice() && stats.rdev === 0;

async function touchedEntries(workspace: string, upper: string, findGone: FindGone): Promise<Entry[]> {
  const entries: Entry[] = [];
  const untouchedIn = new Map<string, string[]>();

  async function visit(path: string, inLower: boolean, inUpper: boolean): Promise<void> {
    const lower = inLower ? statOf(join(workspace, path)) : undefined;
    const marked = inUpper ? statOf(join(upper, path)) : undefined;
    if (inUpper && !marked) throw cannotStandIn(`The name of ${path} is not UTF-8.`);
    const entry = { path, lower, upper: marked && !isWhiteout(marked) ? marked : undefined };
    if (entries.push(entry) > maxEntries) throw cannotStandIn(`It changes more than ${maxEntries} files.`);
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
  return entries.slice(1).sort((a, b) => (a.path < b.path ? -1 : 1));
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

/**
 * Reads what a command left in an overlay's upper folder as changes to the workspace. It throws where they could
 * not be shown or applied faithfully. `startedAt` is the file system's time when the command began.
 */
export async function overlayChanges(
  workspace: string,
  upper: string,
  startedAt: number,
  findGone: FindGone,
): Promise<OverlayChanges> {
  let totalBytes = 0;
  async function stateOf(root: string, path: string, stats?: Stats): Promise<FileState | null> {
    if (!stats || stats.isDirectory()) return null;
    if (!stats.isFile() && !stats.isSymbolicLink())
      throw cannotStandIn(`${path} is a FIFO, socket or device.`);
    totalBytes += stats.size;
    if (totalBytes > maxTotalBytes)
      throw cannotStandIn('The files that it changes hold more than 64 MB, before and after together.');
    return fileState(await readBytes(join(root, path), stats, stats.size), stats.mode);
  }

  const changes: FileChange[] = [];
  const folders: OverlayChanges['folders'] = { made: [], removed: [] };
  for (const { path, lower, upper: top } of await touchedEntries(workspace, upper, findGone)) {
    const realPath = join(workspace, path);
    if (lower?.isDirectory() && top?.isDirectory()) {
      if (lower.mode !== top.mode) throw cannotStandIn(`It changes the permissions of the folder ${path}.`);
      continue;
    }
    if (top?.isDirectory()) folders.made.push(realPath);
    if (lower?.isDirectory()) folders.removed.push(realPath);
    const [before, after] = [await stateOf(workspace, path, lower), await stateOf(upper, path, top)];
    // The command may have worked from the earlier contents, and applying its result would undo that save.
    if (before && (statOf(realPath)?.ctimeMs ?? Infinity) > startedAt) {
      throw cannotStandIn(`${path} changed while the preview ran. Preview again.`);
    }
    if (before?.hash !== after?.hash || before?.mode !== after?.mode) {
      changes.push({ path: realPath, realPath, before, after });
    }
  }
  return { changes: withRenames(changes), folders };
}
