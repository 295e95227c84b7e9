import type { Dirent } from 'node:fs';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type Location, realPathOf } from '../workspace/location.ts';
import { type Argument, literal, supplied } from './argument.ts';

/** How much work one command may cost. What lies beyond it counts as not known. */
export class Budget {
  #left = 300_000;
  #sincePause = 0;

  /** A unit is about one directory entry. Gives way to the event loop now and then. */
  async spend(units: number): Promise<boolean> {
    this.#left -= units;
    this.#sincePause += units;
    if (this.#sincePause > 2000) {
      this.#sincePause = 0;
      await setImmediate();
    }
    return this.#left >= 0;
  }
}

const maxMatches = 10_000;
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

/** The expression of a glob on one name. Undefined where matching could take long, or shells disagree on it. */
export function nameExpression(glob: string): RegExp | undefined {
  if (glob === '' || glob.length > 200) return undefined;
  const pieces = glob.match(/\\.|\*+|\[[!^]?[\w.-]+\]|\[.*\]|./gs) ?? [];
  if (pieces.filter((piece) => piece.startsWith('*')).length > 3) return undefined;
  const sources = pieces.map((piece) => {
    if (piece.startsWith('*')) return '.*';
    if (piece === '?') return '.';
    if (/^\[[!^]?[\w.-]+\]$/.test(piece)) return piece.replace('[!', '[^');
    return /^\[./s.test(piece) ? undefined : RegExp.escape(unescaped(piece));
  });
  try {
    return sources.includes(undefined) ? undefined : new RegExp(`^${sources.join('')}$`, 'su');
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
  if (from === undefined || segments.length > 64) return [supplied(arg.text)];
  const onDisk = (path: string): string => (isAbsolute(path) ? path : `${from}/${path}`);

  let paths = [''];
  for (const [at, segment] of segments.entries()) {
    const slash = at < segments.length - 1 ? '/' : '';
    if (!hasWildcard(segment)) {
      paths = paths.map((path) => path + unescaped(segment) + slash);
      continue;
    }
    const expression = nameExpression(segment);
    const matches: string[] = [];
    for (const path of paths) {
      const names = (await entriesOf(onDisk(path))).map(({ name }) => name);
      if (!expression || !(await budget.spend(20 + names.length))) return [supplied(arg.text)];
      // Before Bash 5.2, `.*` also matches `..`.
      for (const name of slash ? [...names, '..'] : names) {
        if ((segment.startsWith('.') || !name.startsWith('.')) && expression.test(name))
          matches.push(path + name + slash);
      }
      if (matches.length > maxMatches) return [supplied(arg.text)];
    }
    paths = matches;
  }
  const found = hasWildcard(segments.at(-1) ?? '') ? paths : paths.filter((path) => existsSync(onDisk(path)));
  const fixed = segments.slice(0, segments.findIndex(hasWildcard)).map((segment) => `${unescaped(segment)}/`);
  const foundIn = fixed.join('') || '.';
  return found.length > 0 ? found.sort().map((path) => ({ ...literal(path), foundIn })) : [literal(arg.text)];
}
