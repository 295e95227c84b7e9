import { existsSync, readdirSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { entryOf, realPathOf } from '../workspace/location.ts';
import { ancestors, isInside } from '../workspace/paths.ts';
import { statOf } from '../workspace/read-state.ts';

function foldersIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map((entry) => join(folder, entry.name));
  } catch {
    return [];
  }
}

/** A repository's own folder, and those of its submodules, whose names may have slashes. */
function gitFoldersAt(folder: string): string[] {
  return existsSync(join(folder, 'HEAD'))
    ? [folder, ...foldersIn(join(folder, 'modules')).flatMap(gitFoldersAt)]
    : foldersIn(folder).flatMap(gitFoldersAt);
}

export interface GitControls {
  /** The paths through which a command could make Git run code later, outside the sandbox. */
  paths: string[];
  /** To call when the command has ended. */
  restore(): void;
}

/** `checkouts` are the folders of the workspace in which a `.git` was seen. */
export function gitControls(
  checkouts: string[],
  workspace: string,
  workdir: string,
  writableRoots: readonly string[],
): GitControls {
  const roots = [workspace, ...writableRoots];
  const toWorkdir = [workdir, ...ancestors(workdir)].filter((path) =>
    roots.some((root) => isInside(root, path)),
  );
  const entries = [...new Set([...checkouts, ...writableRoots, ...toWorkdir])]
    .map((folder) => (basename(folder) === '.git' ? folder : join(folder, '.git')))
    .filter(existsSync);
  // In a worktree or a submodule, `.git` is a file that says where the settings are.
  const pointers = entries.filter((entry) => !existsSync(`${entry}/`));
  const folders = entries.filter((entry) => !pointers.includes(entry));
  const repositories = new Set([...folders, ...folders.flatMap(gitFoldersAt)]);
  const worktrees = [...repositories].flatMap((folder) => foldersIn(join(folder, 'worktrees')));
  const inEach = (name: string, where: Iterable<string> = repositories): string[] =>
    Array.from(where, (folder) => join(folder, name));
  const redirections = ['commondir', 'config.worktree'].flatMap((name) =>
    inEach(name, [...repositories, ...worktrees]),
  );
  // A file that is not there cannot be locked, so one that appears is put out of action.
  const files = [...inEach('config'), ...redirections];
  const absent = files.filter((path) => !statOf(path));
  return {
    paths: [...pointers, ...inEach('hooks'), ...files.filter(existsSync)].map((path) => realPathOf(path)),
    restore() {
      for (const path of absent) {
        // Renamed and not removed, since the user's own Git may have made it meanwhile.
        if (statOf(path) && entryOf(path) === path) renameSync(path, `${path}.disabled-${Date.now()}`);
      }
    },
  };
}
