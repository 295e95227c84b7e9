import { homedir } from 'node:os';
import { posix, sep } from 'node:path';
import { expand } from 'brace-expansion';
import { joinRuns, nameSource, runsOf } from './wildcards.ts';

/** One alternative of a rule's `path`, with `/` between its segments. */
export interface PathPattern {
  glob: string;
  absolute: boolean;
  /** The one path that it names, if it has no wildcard. */
  literal?: string;
}

const maxLength = 4096;
const maxAlternatives = 256;
const wildcards = /(?<!\\)(?:[*?]|\[[^/]*\])/;

export function withSlashes(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/');
}

/** A pattern that matches this path alone. */
export function escapePath(path: string): string {
  return withSlashes(path)
    .replace(/[\\*?[\]{}]|^[!~]/g, '\\$&')
    .replace(/\s$|[\p{Cc}\u200b]/gu, '[$&]');
}

/** Throws an error that says what is wrong with a bad pattern. */
export function parsePathPattern(pattern: string): PathPattern[] {
  if (pattern.length > maxLength) throw new Error(`it has over ${maxLength} characters`);
  const unescaped = pattern.replace(/\\[\\*?[\]{}()!~]/g, '');
  if (pattern.startsWith('!')) throw new Error('a pattern cannot be negated. Use a rule with another action');
  if (/[\\\0]/.test(unescaped)) throw new Error('write / between folders');
  for (const [open, close] of [
    ['[', ']'],
    ['{', '}'],
  ] as const) {
    if (unescaped.split(open).length !== unescaped.split(close).length) {
      throw new Error(`${open} and ${close} do not pair up`);
    }
  }
  // Expansion drops backslashes, so each escape passes through it as a character code.
  const shielded = pattern.replace(/\\(.)/g, (_, escaped: string) => `\0${escaped.charCodeAt(0)};`);
  const alternatives = expand(shielded, { max: maxAlternatives + 1 });
  if (alternatives.length > maxAlternatives) throw new Error(`it has over ${maxAlternatives} alternatives`);
  return alternatives.map((alternative) => {
    const glob = posix.normalize(
      alternative
        .replace(/\0(\d+);/g, (_, code: string) => `\\${String.fromCharCode(Number(code))}`)
        .replace(/^~(?=\/|$)/, () => escapePath(homedir()))
        .replace(/\/$/, '/**'),
    );
    return {
      glob,
      absolute: /^(\/|[a-z]:\/)/i.test(glob),
      literal: wildcards.test(glob) ? undefined : glob.replace(/\\(.)/g, '$1'),
    };
  });
}

/** A wildcard stands for neither the folder that a path starts in nor the one above it. */
const aName = '(?!\\.{0,2}(?:/|$))';
const endOfName = '(?:/|$)';

/** The expression of a glob in which only `*`, `**`, `?` and `[...]` are special. */
export function globExpression(glob: string): RegExp {
  if (glob === '**') return /^/;
  // `**` descends even where it is part of a name, as in `src/**.ts`.
  const names = glob
    .replace(/(?<=^|\/)\*\*(?=[^/*])/g, '**/*')
    .replace(/(?<=[^/*\\])\*\*(?=\/|$)/g, '*/**')
    .split('/');
  const runs = runsOf(
    names,
    (name) => name === '**',
    (name) => (wildcards.test(name) ? aName : '') + nameSource(name) + endOfName,
  );
  return new RegExp(`^${joinRuns(runs, `(?:${aName}[^/]+${endOfName})`)}$`, 'u');
}

/** Whoever guards a folder by its name means what is in it. */
export function withContent(glob: string): string {
  return wildcards.test(posix.basename(glob)) ? glob : `${glob}/**`.replace(/^\.\//, '');
}

/** Pieces of text that every match of a glob contains. */
export function literalsOf(glob: string): string[] {
  return glob.split(/\\.|\[.*\]|[*?]/s).map((piece) => piece.replace(/^\/|\/$/g, ''));
}

/** Where the matches of a glob can lie. */
export interface Span {
  /** The folder before its first wildcard. */
  base: string;
  /** How many levels below that folder it reaches. */
  depth: number;
}

export function spanOf(glob: string): Span {
  const segments = glob.split('/');
  const wildAt = segments.findIndex((segment) => wildcards.test(segment));
  const fixed = wildAt === -1 ? segments : segments.slice(0, wildAt);
  return {
    base: [...fixed, ''].join('/').replace(/\\(.)/g, '$1'),
    depth: glob.includes('**') ? Infinity : segments.length - fixed.length,
  };
}
