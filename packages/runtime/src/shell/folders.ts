import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import type { Location } from '../workspace/location.ts';
import { type Argument, literal } from './argument.ts';
import { locateFrom } from './file-system.ts';
import type { Folders } from './step.ts';

/** Where the shell may be after a command has succeeded, and after it has failed. */
export interface Flow {
  ok: Folders;
  failed: Folders;
}

const maxFolders = 8;
const root: Location = { path: '/', realPath: '/' };

export const staying = (folders: Folders): Flow => ({ ok: folders, failed: folders });

export function union(...all: Folders[]): Folders {
  const found = new Map<string, Location>();
  for (const folders of all) {
    if (!folders) return undefined;
    for (const folder of folders) found.set(folder.path, folder);
  }
  return found.size > maxFolders ? undefined : [...found.values()];
}

export const either = ({ ok, failed }: Flow): Folders => union(ok, failed);

/** Where changing to a path leads. Bash's own `cd` drops `..` from the path as written before it follows symlinks. */
export function entering(folders: Folders, target: Argument, logical: boolean): Folders {
  const starts = isAbsolute(target.text) ? [root] : folders;
  if (!target.known || target.glob !== undefined || !starts) return undefined;
  return union(
    ...starts.map((from) => {
      const physical = locateFrom(from, target.text);
      if (!physical) return undefined;
      if (!logical) return [{ path: physical.realPath, realPath: physical.realPath }];
      const written = locateFrom(root, resolve(from.path, target.text));
      // It falls back on the kernel's reading where the other does not exist.
      if (written?.realPath === physical.realPath) return [written];
      return written && [written, { path: physical.realPath, realPath: physical.realPath }];
    }),
  );
}

/** Where `cd`, `pushd` or `popd` leads. Going back leads to one of the folders that the script has `left`. */
export function changingFolder(
  name: string,
  args: readonly Argument[],
  folders: Folders,
  left: readonly Folders[],
): Folders {
  const operands = args.filter(({ text }) => !/^(-[LPe]+|--)$/.test(text));
  const [target = literal(name === 'cd' ? homedir() : '-')] = operands;
  if (target.text === '-') return left.length > 0 ? union(folders, ...left) : undefined;
  if (name === 'popd' || operands.length > 1 || /^[-+]/.test(target.text)) return undefined;
  return entering(folders, target, !args.some(({ text }) => /^-\w*P/.test(text)));
}

/** Code that cannot be reached is still judged, from the folders before it. */
export function reachable(folders: Folders, otherwise: Folders): Folders {
  return folders?.length === 0 ? otherwise : folders;
}
