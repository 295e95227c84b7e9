import type { Dirent } from 'node:fs';
import { sep } from 'node:path';
import type { Location } from '../workspace/location.ts';
import type { Descent } from './behaviour.ts';
import { entriesOf, kindOf, locateFrom, nameExpression } from './file-system.ts';
import type { Budget } from './limits.ts';
import { outputOf } from './output-of.ts';

export interface Entry extends Location {
  /** Its path from the folder that is gone through. */
  relative: string;
  folder: boolean;
}

export interface Search {
  descent: Descent;
  budget: Budget;
  /** Returns whether to go into a folder. */
  visit(entry: Entry): boolean;
}

const foldersAtOnce = 64;

function matcher(globs: readonly string[] = []): (name: string) => boolean {
  const expressions = globs.map((glob) => nameExpression(glob.replace(/\/$/, '')));
  return (name) => expressions.some((expression) => expression?.test(name));
}

/** Only ripgrep knows what its ignore files and types leave out, so it is asked to list what it would search. */
async function listAsRipgrep(root: Location, from: Location, flags: string[], search: Search): Promise<void> {
  await search.budget.spend(5000);
  const { rgPath } = await import('@vscode/ripgrep');
  const args = ['--no-config', '--no-messages', '--files', '--null', ...flags, '--', root.realPath];
  const listed = await outputOf(rgPath, args, { cwd: from.realPath });
  // It may fail here and not there, so every file counts.
  if (listed.refused) return descend(root, from, { ...search, descent: { followsLinks: true } });
  const followsLinks = flags.includes('-L') || flags.includes('--follow');
  for (const realPath of listed.items) {
    await search.budget.spend(followsLinks ? 10 : 1);
    const relative = realPath.slice(root.realPath.length + 1);
    const location = followsLinks
      ? locateFrom(root, relative)
      : { path: root.path + sep + relative, realPath };
    if (location) search.visit({ ...location, relative, folder: false });
  }
}

/** Gives the entry that a program meets in a folder, unless it skips that one. */
function chooser(descent: Descent): (parent: Entry, dirent: Dirent) => Entry | undefined {
  const { namesOnly, followsLinks, skipFolders, skipFiles, onlyFiles = [] } = descent;
  const [skipsFolder, skipsFile, isListed] = [matcher(skipFolders), matcher(skipFiles), matcher(onlyFiles)];
  const isChoosy =
    onlyFiles.length > 0 && onlyFiles.every((glob) => !glob.includes('/') && nameExpression(glob));
  const child = (folder: string, name: string): string =>
    (folder.endsWith(sep) ? folder : folder + sep) + name;
  return (parent, dirent) => {
    const { name } = dirent;
    const isLink = dirent.isSymbolicLink();
    const target = isLink && followsLinks ? locateFrom(parent, name) : undefined;
    if (isLink && !target) return undefined;
    const folder = target ? kindOf(target.realPath) === 'folder' : dirent.isDirectory();
    if (folder ? skipsFolder(name) : namesOnly || skipsFile(name) || (isChoosy && !isListed(name)))
      return undefined;
    const relative = parent.relative === '' ? name : `${parent.relative}/${name}`;
    if (folder && descent.skipPaths?.includes(relative)) return undefined;
    const path = child(parent.path, name);
    const realPath =
      target?.realPath ?? (parent.path === parent.realPath ? path : child(parent.realPath, name));
    return { path, realPath, relative, folder };
  };
}

/** Visits what a program reaches under a folder, nearest first. */
export async function descend(root: Location, from: Location, search: Search): Promise<void> {
  const { descent, budget, visit } = search;
  if (descent.ripgrep) return listAsRipgrep(root, from, descent.ripgrep, search);
  const meet = chooser(descent);
  const seen = new Set([root.realPath]);
  let level: Entry[] = [{ ...root, relative: '', folder: true }];
  let count = 0;
  // A listing names the folders at its last level, and looks into none of them.
  const maxDepth = (descent.maxDepth ?? Infinity) - (descent.namesOnly ? 1 : 0);
  for (let depth = 1; level.length > 0 && !(depth > maxDepth); depth++) {
    const next: Entry[] = [];
    for (let at = 0; at < level.length; at += foldersAtOnce) {
      const listings = level
        .slice(at, at + foldersAtOnce)
        .map(async (parent) => ({ parent, dirents: await entriesOf(parent.realPath) }));
      for (const { parent, dirents } of await Promise.all(listings)) {
        for (const dirent of dirents) {
          if (++count % 100 === 0) await budget.spend(100);
          const entry = meet(parent, dirent);
          if (!entry || !visit(entry) || !entry.folder || seen.has(entry.realPath)) continue;
          seen.add(entry.realPath);
          next.push(entry);
        }
      }
    }
    level = next;
  }
  await budget.spend(count % 100);
}
