import { chmod, mkdir, rmdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { statOf } from '../workspace/read-state.ts';
import { writeChanges } from '../workspace/writer.ts';
import { isFolder } from './journal.ts';
import type { Restoration } from './restoration.ts';

const ownerWrites = 0o200;

/** Makes read-only folders writable for a while. A command may have left them so, as Go's module cache is. */
async function unlockFolders({ paths }: Restoration): Promise<AsyncDisposable> {
  const relock = new AsyncDisposableStack();
  const folders = paths.flatMap(({ path, before }) =>
    isFolder(before) ? [path, dirname(path)] : dirname(path),
  );
  for (const folder of new Set(folders)) {
    const found = statOf(folder);
    if (!found?.isDirectory() || found.mode & ownerWrites) continue;
    // Where this fails, the write that follows says why.
    await chmod(folder, found.mode | ownerWrites).catch(() => {});
    relock.defer(async () => {
      if (statOf(folder)?.isDirectory()) await chmod(folder, found.mode).catch(() => {});
    });
  }
  return relock;
}

/** All of the files, or none. */
export async function restoreFiles(restoration: Restoration): Promise<void> {
  await using _ = await unlockFolders(restoration);
  await writeChanges(restoration.files, { force: true });
}

export async function restoreFolders(restoration: Restoration): Promise<void> {
  const childrenFirst = restoration.paths.toReversed();
  {
    await using _ = await unlockFolders(restoration);
    for (const { path, before, after } of childrenFirst) {
      // A folder stays as long as anything is in it.
      if (isFolder(before) && !after) await rmdir(path).catch(() => {});
      if (isFolder(after)) await mkdir(path, { recursive: true });
    }
  }
  for (const { path, after } of childrenFirst) {
    if (isFolder(after) && after?.mode !== undefined) await chmod(path, after.mode & 0o7777);
  }
}
