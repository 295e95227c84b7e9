import { readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { CountersignError } from '../countersign-error.ts';

export interface Location {
  /** Absolute and normalised, with symlinks as they were written. */
  path: string;
  /** Where it leads once every symlink is followed. Tools act on this one. */
  realPath: string;
}

const maxLinks = 40;
const maxPathLength = 4096;
const maxDepth = 256;

/** Like `realpath`, but the end of the path may be missing, and a dangling link leads to its target. */
export function realPathOf(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    if (parent === path) return path;
    const realParent = realPathOf(parent, links);
    const target = linkTarget(join(realParent, basename(path)));
    if (target === undefined) return join(realParent, basename(path));
    if (links >= maxLinks) throw new CountersignError('bad-path', `${path} is a loop of symlinks.`);
    return realPathOf(resolve(realParent, target), links + 1);
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

export function locate(from: string, written: string): Location {
  if (written.includes('\0') || written.length > maxPathLength) {
    throw new CountersignError('bad-path', `A path has no NUL and at most ${maxPathLength} characters.`);
  }
  const path = /^~(\/|$)/.test(written) ? join(homedir(), written.slice(1)) : resolve(from, written);
  if (path.split(sep).length > maxDepth)
    throw new CountersignError('bad-path', `A path is at most ${maxDepth} folders deep.`);
  return { path, realPath: realPathOf(path) };
}

/** The folder entry that a path names: links on the way are followed, but not one at its end. */
export function entryOf(path: string): string {
  return join(realPathOf(dirname(path)), basename(path));
}
