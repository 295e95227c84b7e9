import type { Dirent } from 'node:fs';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { nameSource } from '../policy/wildcards.ts';
import { type Location, realPathOf } from '../workspace/location.ts';
import { type Argument, literal, supplied } from './argument.ts';
import { type Budget, limits, TooLarge } from './limits.ts';

const maxGlobLength = 200;
const maxPathLength = 4096;
/** These lead to one place for this process, and to another for the command. */
const ofOwnProcess = /^\/(proc\/(thread-)?self|dev\/fd)(\/|$)/;

/** Where the kernel takes a path: `..` after a symlink leaves the link's target. Undefined if it leads nowhere. */
export function locateFrom(folder: Location, written: string): Location | undefined {
  if (written.length > maxPathLength || written.split('/', 257).length > 256) return undefined;
  try {
    const steps = written.split(/(?<=^|\/)(?=\.\.(?:\/|$))/);
    let { realPath } = folder;
    for (const step of steps) {
      const next = resolve(realPath, step);
      if (ofOwnProcess.test(next)) return undefined;
      realPath = realPathOf(next);
    }
    return { path: resolve(folder.path, written), realPath };
  } catch {
    return undefined;
  }
}

export function kindOf(path: string): 'folder' | 'file' | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? 'folder' : 'file');
  } catch {
    return undefined;
  }
}

export function canEnter(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return kindOf(path) === 'folder';
  } catch {
    return false;
  }
}

/** The repository that git finds from a folder. A bare one is plain files, which whoever edits the project can write. */
export function repositoryOf(folder: string): { root: string; bare: boolean } | undefined {
  const has = (name: string): boolean => existsSync(join(folder, name));
  if (has('HEAD') && (has('objects') || has('commondir'))) return { root: folder, bare: true };
  if (has('.git')) return { root: folder, bare: false };
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** What cannot be listed here cannot be listed by the command either. */
export function entriesOf(folder: string): Promise<Dirent[]> {
  return readdir(folder, { withFileTypes: true }).catch(() => []);
}

/** The expression of a glob on one name. Undefined if it is very long, or shells and locales disagree on it. */
export function nameExpression(glob: string): RegExp | undefined {
  if (glob === '' || glob.length > maxGlobLength) return undefined;
  if (/\[.*\]/s.test(glob.replace(/\\.|\[[!^]?[\w.-]+\]/gs, '_'))) return undefined;
  try {
    return new RegExp(`^${nameSource(glob)}$`, 'u');
  } catch {
    return undefined;
  }
}

const unescaped = (segment: string): string => segment.replace(/\\(.)/gs, '$1');
const hasWildcard = (segment: string): boolean => /[*?[]/.test(segment.replace(/\\./gs, ''));

/** Expands a glob as Bash does by default. One that matches nothing stays as it is. */
export async function expandGlob(
  arg: Argument,
  folder: Location | undefined,
  budget: Budget,
): Promise<Argument[]> {
  if (arg.glob === undefined) return [arg];
  const from = folder?.realPath ?? (isAbsolute(arg.text) ? '/' : undefined);
  const segments = arg.glob.split('/');
  if (from === undefined) return [supplied(arg.text)];
  const onDisk = (path: string): string => (isAbsolute(path) ? path : `${from}/${path}`);

  let paths = [''];
  for (const [at, segment] of segments.entries()) {
    const slash = at < segments.length - 1 ? '/' : '';
    if (!hasWildcard(segment)) {
      paths = paths.map((path) => path + unescaped(segment) + slash);
      continue;
    }
    const expression = nameExpression(segment);
    if (!expression) return [supplied(arg.text)];
    const matches: string[] = [];
    for (const path of paths) {
      const names = (await entriesOf(onDisk(path))).map(({ name }) => name);
      await budget.spend(20 + names.length);
      // Before Bash 5.2, `.*` also matches `..`.
      for (const name of slash ? [...names, '..'] : names) {
        if ((segment.startsWith('.') || !name.startsWith('.')) && expression.test(name))
          matches.push(path + name + slash);
      }
      if (matches.length > limits.matches) throw new TooLarge();
    }
    paths = matches;
  }
  const found = hasWildcard(segments.at(-1) ?? '') ? paths : paths.filter((path) => existsSync(onDisk(path)));
  const fixed = segments.slice(0, segments.findIndex(hasWildcard)).map((segment) => `${unescaped(segment)}/`);
  const foundIn = fixed.join('') || '.';
  return found.length > 0 ? found.sort().map((path) => ({ ...literal(path), foundIn })) : [literal(arg.text)];
}
