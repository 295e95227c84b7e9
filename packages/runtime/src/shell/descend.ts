import { execFile } from 'node:child_process';
import { join, sep } from 'node:path';
import { machineFolders } from '../workspace/generated-folders.ts';
import type { Location } from '../workspace/location.ts';
import type { Descent } from './behaviour.ts';
import { type Budget, entriesOf, kindOf, locateFrom, nameExpression } from './file-system.ts';

export interface Entry extends Location {
  /** Its path from the folder that is gone through. */
  relative: string;
  folder: boolean;
}

export interface Search {
  descent: Descent;
  budget: Budget;
  /** The answer may be partial: installed packages are left out, and so is whatever lies deep in a huge tree. */
  rough: boolean;
  /** Returns whether to go into a folder. */
  visit(entry: Entry): boolean;
}

const roughEntries = 20_000;

function matcher(globs: readonly string[] = []): (name: string) => boolean {
  const expressions = globs.map((glob) => nameExpression(glob.replace(/\/$/, '')));
  return (name) => expressions.some((expression) => expression?.test(name));
}

/** Only ripgrep knows what its ignore files and types leave out, so it is asked to list what it would search. */
async function listAsRipgrep(
  root: Location,
  from: Location,
  flags: string[],
  search: Search,
): Promise<boolean> {
  const { rgPath } = await import('@vscode/ripgrep');
  const listed = await new Promise<string | undefined>((resolve) => {
    const args = ['--no-config', '--no-messages', '--files', '--null', ...flags, '--', root.realPath];
    execFile(
      rgPath,
      args,
      { cwd: from.realPath, timeout: 5000, maxBuffer: 2 ** 24 },
      (error, output, complaint) =>
        resolve(!error || (typeof error.code === 'number' && !complaint) ? output : undefined),
    );
  });
  if (listed === undefined) return false;
  const followsLinks = flags.includes('-L') || flags.includes('--follow');
  for (const realPath of listed.split('\0').slice(0, -1)) {
    if (!(await search.budget.spend(followsLinks ? 10 : 1))) return false;
    const relative = realPath.slice(root.realPath.length + 1);
    const location = followsLinks
      ? locateFrom(root, relative)
      : { path: root.path + sep + relative, realPath };
    if (location) search.visit({ ...location, relative, folder: false });
  }
  return true;
}

/** Visits what a program reaches under a folder, nearest first. Returns false if there was too much to tell. */
export async function descend(root: Location, from: Location, search: Search): Promise<boolean> {
  const { descent, budget, rough } = search;
  if (descent.ripgrep)
    return (await budget.spend(5000)) && listAsRipgrep(root, from, descent.ripgrep, search);

  const [skipsFolder, skipsFile, isListed] = [descent.skipFolders, descent.skipFiles, descent.onlyFiles].map(
    matcher,
  );
  const isChoosy =
    descent.onlyFiles?.length &&
    descent.onlyFiles.every((glob) => !glob.includes('/') && nameExpression(glob));
  const queue = [{ ...root, relative: '', depth: 1 }];
  const seen = new Set([root.realPath]);
  let count = 0;
  for (const parent of queue) {
    if (rough && count > roughEntries) break;
    if (parent.depth > (descent.maxDepth ?? Infinity)) break;
    if (!(await budget.spend(2))) return false;
    for (const dirent of await entriesOf(parent.realPath)) {
      if (++count % 500 === 0 && !(await budget.spend(500))) return false;
      const { name } = dirent;
      const isFollowed = dirent.isSymbolicLink() && descent.followsLinks;
      if (dirent.isSymbolicLink() && !isFollowed) continue;
      const location = isFollowed
        ? locateFrom(parent, name)
        : { path: join(parent.path, name), realPath: join(parent.realPath, name) };
      if (!location) continue;
      const folder = isFollowed ? kindOf(location.realPath) === 'folder' : dirent.isDirectory();
      if (
        folder
          ? skipsFolder?.(name)
          : descent.namesOnly || skipsFile?.(name) || (isChoosy && !isListed?.(name))
      )
        continue;

      const entry = { ...location, relative: parent.relative + name, folder };
      if (
        search.visit(entry) &&
        folder &&
        !seen.has(entry.realPath) &&
        !(rough && machineFolders.has(name))
      ) {
        seen.add(entry.realPath);
        queue.push({ ...location, relative: `${entry.relative}/`, depth: parent.depth + 1 });
      }
    }
  }
  return true;
}
