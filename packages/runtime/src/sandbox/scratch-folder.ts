import { mkdirSync, mkdtempSync } from 'node:fs';
import { chmod, readdir, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';

/** Runtimes on several machines may share a data folder, and each can only tell about its own processes. */
const scratchRoot = (dataDir: string): string => join(dataDir, 'scratch', hostname());

/** A private folder in the data folder, named after this process. */
export function makeScratchFolder(dataDir: string): string {
  mkdirSync(scratchRoot(dataDir), { recursive: true, mode: 0o700 });
  return mkdtempSync(join(scratchRoot(dataDir), `${process.pid}-`));
}

async function unlock(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await unlock(join(folder, entry.name));
  }
}

/** Commands and overlays leave folders that even their owner may not write to. */
export async function removeScratch(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 2 });
  await remove().catch(() => unlock(folder).then(remove));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Removes what runtimes that were killed have left. What cannot be removed now is tried again next time. */
export async function sweepScratch(dataDir: string): Promise<void> {
  const names = await readdir(scratchRoot(dataDir)).catch(() => []);
  const stale = names.filter((name) => !isRunning(Number.parseInt(name, 10)));
  await Promise.allSettled(stale.map((name) => removeScratch(join(scratchRoot(dataDir), name))));
}
