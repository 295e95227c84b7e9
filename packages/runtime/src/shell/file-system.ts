import type { Dirent } from 'node:fs';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { globExpression } from '../policy/path-pattern.ts';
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

/** Where the kernel takes a path: `..` after a symlink leaves the link's target. Undefined if it leads nowhere. */
export function locateFrom(folder: Location, written: string): Location | undefined {
  if (written.length > maxPathLength || written.split('/', 257).length > 256) return undefined;
  try {
    const steps = written.split(/(?<=^|\/)(?=\.\.(?:\/|$))/);
    const realPath = steps.reduce((from, step) => realPathOf(resolve(from, step)), folder.realPath);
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

/** Whether git would take its configuration from plain files, which anyone who may edit the project can write. */
export function isInBareRepository(folder: string): boolean {
  if (existsSync(join(folder, '.git')) || dirname(folder) === folder) return false;
  const isBare = ['objects', 'commondir'].some((name) => existsSync(join(folder, name)));
  return (isBare && existsSync(join(folder, 'HEAD'))) || isInBareRepository(dirname(folder));
}

/** What cannot be listed here cannot be listed by the command either. */
export function entriesOf(folder: string): Promise<Dirent[]> {
  return readdir(folder, { withFileTypes: true }).catch(() => []);
}

/** The expression of a glob on one name. Undefined where matching could take long. */
export function nameExpression(glob: string): RegExp | undefined {
  const plain = glob.replace(/(\\.)|\*+/gs, (_, escaped?: string) => escaped ?? '*');
  return plain === '' || plain.length > 200 || plain.split('*').length > 4
    ? undefined
    : globExpression(plain);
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
