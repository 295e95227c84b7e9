import { readFile } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';

/**
 * The paths at which processes of the host have bound Unix sockets. A read-only mount does not stop a `connect`.
 * The kernel lists a path as it was given, so a relative one is looked for in the likely folders.
 */
export async function hostSockets(likelyFolders: string[]): Promise<string[]> {
  const table = await readFile('/proc/net/unix', 'utf8');
  const names = new Set(
    table.match(/^\w+:(?: +\w+){6} [^@].*$/gm)?.map((row) => row.replace(/^\S+(?: +\w+){6} /, '')),
  );
  return [...names].flatMap((name) =>
    isAbsolute(name) ? name : likelyFolders.map((folder) => resolve(folder, name)),
  );
}
