import { randomBytes } from 'node:crypto';
import type { Stats } from 'node:fs';
import { open, readdir, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sha256 } from '../sha256.ts';
import type { FileState } from './file-change.ts';
import { ancestors } from './paths.ts';
import { isLink, statOf } from './read-state.ts';

const prefixOf = (realPath: string): string => `.countersign-${sha256(realPath).slice(0, 12)}-`;

export function isTemporaryName(name: string): boolean {
  return /^\.countersign-[\da-f]{12}-[\da-f]{8}\.tmp$/.test(name);
}

/**
 * A free name on the same file system as a path, from which a rename is atomic. It lies above every path that is
 * about to change, as when a folder gives way to a file.
 */
export function temporaryBeside(realPath: string, changing: ReadonlySet<string>): string {
  const above = [...ancestors(realPath)];
  const stable = above.slice(above.findLastIndex((folder) => changing.has(folder)) + 1);
  const folder = stable.find((path) => statOf(path)?.isDirectory()) ?? dirname(realPath);
  return join(folder, `${prefixOf(realPath)}${randomBytes(4).toString('hex')}.tmp`);
}

/** The temporary files that a killed process left, for each of these paths. */
export async function leftovers(realPaths: string[]): Promise<Map<string, string[]>> {
  const owners = new Map(realPaths.map((path) => [prefixOf(path), path]));
  const found = new Map(realPaths.map((path): [string, string[]] => [path, []]));
  for (const folder of new Set(realPaths.flatMap((path) => [...ancestors(path)]))) {
    for (const name of (await readdir(folder).catch(() => [])).filter(isTemporaryName)) {
      const owner = owners.get(name.slice(0, name.lastIndexOf('-') + 1));
      if (owner) found.get(owner)?.push(join(folder, name));
    }
  }
  return found;
}

/** Writes a state to a new file and onto the disk, with the owner and mode of the file that it will replace. */
export async function stage(path: string, state: FileState, replaced: Stats | undefined): Promise<void> {
  if (isLink(state.mode)) return symlink(state.bytes, path);
  const mode = state.mode ?? (replaced?.isFile() ? replaced.mode : undefined);
  const handle = await open(path, 'wx', mode === undefined ? 0o666 : 0o600);
  try {
    await handle.writeFile(state.bytes);
    if (replaced) {
      // Only root may give a file away. Anyone else who may write it can at most keep its group.
      await handle
        .chown(replaced.uid, replaced.gid)
        .catch(() => handle.chown(-1, replaced.gid).catch(() => {}));
    }
    if (mode !== undefined) await handle.chmod(mode & 0o7777);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Makes the renames in a folder durable. Windows and some network file systems cannot, and need not. */
export async function syncFolder(folder: string): Promise<void> {
  try {
    await using handle = await open(folder, 'r');
    await handle.sync();
  } catch {}
}
