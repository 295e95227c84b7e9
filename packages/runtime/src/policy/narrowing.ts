import { isAbsolute, join } from 'node:path';
import type { Rule } from '@countersign/protocol';
import { parseCommandPattern } from './command-pattern.ts';
import { escapePath, type PathPattern, parsePathPattern } from './path-pattern.ts';
import type { Policy, Subject } from './policy.ts';
import { protectionOf } from './protected.ts';
import { isWholeTool } from './rule-set.ts';

function commandWithin(narrow: string | string[], wide: string | string[]): boolean {
  const inner = parseCommandPattern(narrow);
  const outer = parseCommandPattern(wide);
  if (!outer.words.every((word, at) => inner.words[at] === word)) return false;
  return outer.open || (!inner.open && inner.words.length === outer.words.length);
}

function pathWithin(narrow: Rule & { path: string }, wide: string, workspace: string): boolean {
  const rooted = ({ glob, absolute }: PathPattern): string =>
    absolute ? glob : `${escapePath(workspace)}/${glob}`;
  const [outer = ''] = parsePathPattern(wide).map(rooted);
  return parsePathPattern(narrow.path).every((pattern) => {
    const inner = rooted(pattern);
    if (inner === outer) return true;
    if (!outer.endsWith('/**') || !inner.startsWith(outer.slice(0, -2)) || /(^|\/)\.\.(\/|$)/.test(inner)) {
      return false;
    }
    if (pattern.literal === undefined || narrow.action !== 'allow') return true;
    // Naming a protected file lifts its protection, which the wildcard did not.
    const path = isAbsolute(pattern.literal) ? pattern.literal : join(workspace, pattern.literal);
    return !protectionOf({ kind: narrow.access ?? 'write', path, realPath: path }, workspace);
  });
}

/** Whether a valid rule covers nothing that an offered rule does not. */
export function isWithin(narrow: Rule, wide: Rule, subject: Subject, { workspace }: Policy): boolean {
  const kept = (['action', 'tool', 'definition', 'access'] as const).every(
    (key) => wide[key] === undefined || narrow[key] === wide[key],
  );
  if (!kept) return false;
  const whole = isWholeTool(wide);
  if (narrow.path !== undefined) {
    const outer = whole ? '**' : wide.path;
    return outer !== undefined && pathWithin({ ...narrow, path: narrow.path }, outer, workspace);
  }
  if (narrow.command !== undefined && !whole) {
    const sameEffect = narrow.effect === undefined || narrow.effect === wide.effect;
    return sameEffect && wide.command !== undefined && commandWithin(narrow.command, wide.command);
  }
  if (narrow.effect !== undefined) {
    const isOrdinary = subject.effects.some(
      (effect) => effect.kind === 'custom' && effect.name === narrow.effect && !effect.escalation,
    );
    return (narrow.effect === wide.effect && wide.command === undefined) || (whole && isOrdinary);
  }
  if (whole) return true;
  if (narrow.host !== undefined) return narrow.host === wide.host;
  return narrow.readOnlyCommands === true && wide.readOnlyCommands === true;
}
