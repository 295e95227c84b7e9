import { accessSync, constants, type Stats } from 'node:fs';
import { copyFile, link, mkdir, readdir, rename, rm, rmdir, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CountersignError, messageOf } from '../countersign-error.ts';
import { inBatches, openFiles } from '../in-batches.ts';
import type { FileChange, FileState } from './file-change.ts';
import { entryOf, type Location, realPathOf } from './location.ts';
import { ancestors, displayPath } from './paths.ts';
import { holds, readFileState, statOf } from './read-state.ts';
import { leftovers, stage, syncFolder, temporaryBeside } from './staging.ts';

/** What happens at one path. A rename is two of these. */
interface Step extends Location {
  before: FileState | null;
  after: FileState | null;
  /** The step whose file passes on its owner and mode. */
  source?: Step;
  /** What the recheck found at the path. */
  found?: Stats;
  staged?: string;
}

/**
 * The one writer: all of the changes land, or none. Throws `stale-plan` if a file is no longer as `before` says.
 * The caller holds the lock on the paths. `force` also replaces read-only files, to put back an earlier state.
 */
export async function writeChanges(changes: FileChange[], { force = false } = {}): Promise<void> {
  const steps = changes.flatMap(stepsOf);
  const changing = new Set(steps.map((step) => step.realPath));
  if (changing.size < steps.length)
    throw new CountersignError('bad-plan', 'A plan may change a file only once.');
  /** With the path that each is for. */
  const temporaries = new Map<string, string>();
  const temporary = ({ realPath }: Step): string => {
    const path = temporaryBeside(realPath, changing);
    temporaries.set(path, realPath);
    return path;
  };
  async function stageStep(step: Step): Promise<void> {
    if (!step.after) return;
    step.staged = temporary(step);
    await stage(step.staged, step.after, (step.source ?? step).found);
  }
  try {
    await inBatches(steps, (step) => recheck(step, changing), openFiles);
    const due = steps.filter((step) => !isSame(step));
    if (!force) due.forEach(refuseReadOnly);
    await inBatches(due, stageStep, openFiles);
    await commit(due, temporary);
  } catch (error) {
    const { path = '' } = error as NodeJS.ErrnoException;
    throw explained(error, temporaries.get(path) ?? path);
  } finally {
    await inBatches([...temporaries.keys()], (path) => rm(path, { force: true }));
  }
}

/** Throws what writing these changes is sure to, so that nobody is asked for a yes that cannot be carried out. */
export function checkWritable(workspace: string, changes: FileChange[]): void {
  const steps = new Map(changes.flatMap(stepsOf).map((step) => [step.realPath, step]));
  const checked = new Set<string>();
  for (const step of steps.values()) {
    const name = displayPath(workspace, step.path);
    try {
      const found = step.before ? statOf(step.realPath) : undefined;
      if (isSame({ ...step, found })) continue;
      refuseReadOnly({ ...step, path: name, found });
      const folder = dirname(step.realPath);
      if (!checked.has(folder)) checkFolder(workspace, step, steps);
      checked.add(folder);
    } catch (error) {
      throw explained(error, name);
    }
  }
}

/** Whether the folder of a step takes new entries, or can be made. */
function checkFolder(workspace: string, { path, realPath }: Step, steps: ReadonlyMap<string, Step>): void {
  const willExist = (folder: string): unknown =>
    steps.has(folder) ? steps.get(folder)?.after : statOf(folder);
  const nearest = ancestors(realPath).find(willExist) ?? realPath;
  if (steps.has(nearest) || !statOf(nearest)?.isDirectory()) {
    throw new CountersignError(
      'not-a-folder',
      `${displayPath(workspace, nearest)} is a file, so ${displayPath(workspace, path)} cannot be made under it. Choose another path.`,
    );
  }
  accessSync(nearest, constants.W_OK);
}

function stepsOf({ from, path, realPath, before, after }: FileChange): Step[] {
  if (!from || from.realPath === realPath) return [{ path, realPath, before, after }];
  const source = { ...from, before, after: null };
  return [source, { path, realPath, before: null, after, source }];
}

function isSame({ before, after, found }: Step): boolean {
  return before?.hash === after?.hash && (after?.mode === undefined || after.mode === found?.mode);
}

function stale({ path }: Step): CountersignError {
  return new CountersignError(
    'stale-plan',
    `${path} has changed since the call was planned. Read it again.`,
    {
      retryable: true,
    },
  );
}

function recheck(step: Step, changing: ReadonlySet<string>): void {
  const { path, realPath, before } = step;
  // Below a file or a link that gives way to a folder there is nothing yet, wherever the link leads.
  if (!before && [...ancestors(realPath)].some((folder) => changing.has(folder))) return;
  const leadsThere =
    entryOf(path) === realPath || (realPathOf(path) === realPath && entryOf(realPath) === realPath);
  if (!leadsThere) throw stale(step);
  const found = statOf(realPath);
  if (!before) {
    if (found && !found.isDirectory()) throw stale(step);
    return;
  }
  const sameKind = before.mode === undefined ? found?.isFile() : found?.mode === before.mode;
  if (!found || !sameKind || !holds(realPath, found, before.bytes)) throw stale(step);
  step.found = found;
}

/** A rename needs no right on the file itself, and root needs none at all, so the mode has to be asked. */
function refuseReadOnly({ path, realPath, found, after }: Step): void {
  if (!found?.isFile() || (after?.mode !== undefined && after.mode !== found.mode)) return;
  if ((found.mode & 0o222) === 0) {
    throw new CountersignError(
      'read-only',
      `${path} is read-only, and was not changed. Ask the user about it.`,
    );
  }
  accessSync(realPath, constants.W_OK);
}

/** With names for backups, a failure puts back the files that were already replaced. */
async function commit(steps: Step[], temporary?: (step: Step) => string): Promise<void> {
  const undos: (() => Promise<unknown>)[] = [];
  const folders = new Set(steps.map((step) => dirname(step.realPath)));
  // Removals go first, since they may clear the way for a new file or folder.
  const ordered = steps.toSorted((a, b) => Number(Boolean(a.staged)) - Number(Boolean(b.staged)));
  try {
    for (const step of ordered) {
      const { realPath, staged, found } = step;
      // Staging waits for the disk, which is time enough for an editor to save.
      const now = statOf(realPath);
      if (found ? !isUntouched(found, now) : now && !now.isDirectory()) throw stale(step);
      if (temporary && found && steps.length > 1) {
        const backup = temporary(step);
        await link(realPath, backup).catch(() => copyFile(realPath, backup));
        undos.push(() => mkdir(dirname(realPath), { recursive: true }).then(() => rename(backup, realPath)));
      }
      if (!staged) {
        await unlink(realPath);
        continue;
      }
      if (now?.isDirectory()) await removeEmptyTree(realPath);
      const missing = [...ancestors(realPath)].filter((folder) => !found && !statOf(folder));
      for (const folder of missing.toReversed()) {
        await mkdir(folder);
        folders.add(dirname(folder));
        undos.push(() => rmdir(folder));
      }
      await rename(staged, realPath);
      if (!found) undos.push(() => unlink(realPath));
    }
  } catch (error) {
    for (const undo of undos.toReversed()) await undo().catch(() => {});
    throw error;
  }
  await inBatches([...folders], syncFolder, openFiles);
}

function isUntouched(then: Stats, now: Stats | undefined): boolean {
  return now?.ino === then.ino && now.size === then.size && now.mtimeMs === then.mtimeMs;
}

/** Fails if any file is left in it. */
async function removeEmptyTree(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await removeEmptyTree(join(folder, entry.name));
  }
  await rmdir(folder);
}

const failures: Record<string, [code: string, cause: string]> = {
  ENOSPC: ['disk-full', 'The disk is full'],
  EDQUOT: ['disk-full', 'The disk quota is used up'],
  EFBIG: ['disk-full', 'The file would be larger than the system allows'],
  EROFS: ['read-only', 'The file system is read-only'],
  EACCES: ['read-only', 'There is no permission to write there'],
  EPERM: ['read-only', 'There is no permission to write there'],
  EEXIST: ['not-a-folder', 'A part of the path is a file, not a folder'],
  ENOTDIR: ['not-a-folder', 'A part of the path is a file, not a folder'],
  ENOTEMPTY: ['not-a-file', 'A folder with files in it stands at that path'],
};

/** The system's own message would name a temporary file. */
function explained(error: unknown, path: string): CountersignError {
  if (error instanceof CountersignError) return error;
  const { code: errno = messageOf(error) } = error as NodeJS.ErrnoException;
  const [code, cause] = failures[errno] ?? ['write-failed', 'Writing failed'];
  return new CountersignError(
    code,
    `${cause}, so nothing was changed. (${[errno, path].filter(Boolean).join(': ')})`,
    {
      cause: error,
    },
  );
}

/** A change by its hashes alone. Null means that there is no file. */
export interface HashedChange {
  realPath: string;
  before: string | null;
  after: string | null;
}

/**
 * After a crash: true if every change landed, false if none did, undefined if nobody can tell. A write that was
 * killed between two of its files is finished from what it had staged, so that it too is all or none.
 */
export async function reconcileChanges(changes: HashedChange[]): Promise<boolean | undefined> {
  const left = await leftovers(changes.map((change) => change.realPath));
  const telling = changes.filter(({ before, after }) => before !== after);
  const rest: Step[] = [];
  let staged = true;
  for (const { realPath, before, after } of telling) {
    const hash = await hashAt(realPath);
    if (hash === after) continue;
    if (hash !== before) return undefined;
    const step: Step = { path: realPath, realPath, before: null, after: null };
    if (before !== null) step.found = statOf(realPath);
    for (const path of left.get(realPath) ?? []) if ((await hashAt(path)) === after) step.staged = path;
    if (after !== null && !step.staged) staged = false;
    rest.push(step);
  }
  const temporaries = [...left.values()].flat();
  const begun = rest.length < telling.length;
  if (begun && rest.length > 0) {
    // With nothing left behind the write had ended, and someone has put a file back since.
    if (temporaries.length === 0 || !staged) return undefined;
    await commit(rest);
  }
  await inBatches(temporaries, (path) => rm(path, { force: true }));
  return telling.length === 0 ? undefined : begun;
}

/** Null where there is no file, and undefined where it cannot be read. */
async function hashAt(path: string): Promise<string | null | undefined> {
  try {
    return statOf(path)?.isDirectory() ? null : ((await readFileState(path))?.hash ?? null);
  } catch {
    return undefined;
  }
}
