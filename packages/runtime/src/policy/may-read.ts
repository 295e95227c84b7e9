import type { EffectOf } from '@countersign/protocol';
import type { Location } from '../workspace/location.ts';
import { isInside } from '../workspace/paths.ts';
import { pathFacts } from './facts.ts';
import { type Groups, groupsOf, guardsBelow, matchFile } from './match.ts';
import type { Policy, Subject } from './policy.ts';
import { mayBeProtected } from './protected.ts';
import type { Match } from './rule-set.ts';

/** A file that a search, a listing or a glob comes upon. With `below`, whatever a rule could find in that folder. */
export type Encounter = EffectOf<'read' | 'write'> & { below?: boolean };

/** What is the same for each of the thousands of files that one call asks about. */
const calls = new WeakMap<Policy, { tool: Subject['tool']; groups: Groups }>();

function rulesFor(tool: Subject['tool'], policy: Policy): Groups {
  let call = calls.get(policy);
  if (call?.tool !== tool) {
    call = { tool, groups: groupsOf(tool, policy) };
    calls.set(policy, call);
  }
  return call.groups;
}

/** A quick test that is true for most files, and never for one that stands out. */
function isOrdinary(file: Encounter, groups: Groups, { workspace }: Policy): boolean {
  return (
    file.path === file.realPath &&
    isInside(workspace, file.path) &&
    groups.every(({ pathGuards }) => pathGuards.length === 0) &&
    !mayBeProtected(file.kind, file.path.slice(workspace.length))
  );
}

/**
 * Whether a file needs a verdict of its own, beyond the one on the named paths that it lies in: it is denied,
 * protected, or under an ask rule or outside the workspace where they are not.
 */
export function standsOut(
  file: Encounter,
  named: readonly Location[],
  tool: Subject['tool'],
  policy: Policy,
): boolean {
  const { workspace, outsideReads } = policy;
  const groups = rulesFor(tool, policy);
  if (file.below) return guardsBelow(groups, file, workspace);
  if (isOrdinary(file, groups, policy)) return false;

  // It is judged as a command's file, which may lie outside where a file tool's may not.
  const { refusal, matches, protection, outside } = pathFacts({ ...file, part: 0 }, groups, policy);
  if (refusal || matches.some(({ rule }) => rule.action === 'deny')) return true;
  const around = (): Match[][] =>
    named
      .filter((folder) => isInside(folder.realPath, file.realPath))
      .map((folder) => matchFile(groups, { ...folder, kind: file.kind }, workspace));
  const wasAsked = ({ rule }: Match): boolean =>
    around().some((found) => found.some((match) => match.rule === rule));
  if (matches.some((match) => match.rule.action === 'ask' && !wasAsked(match))) return true;
  if (protection) return !named.some(({ realPath }) => realPath === file.realPath);
  if (!outside || (outside === 'read' && outsideReads === 'allow')) return false;
  // A person's yes to a folder holds for what is in it. A rule holds only for what it matches.
  return around().every((found) => found.some(({ absolute, rule }) => absolute && rule.action === 'allow'));
}

/** Whether a file that a search, a listing or a glob came upon may be shown as part of this call. */
export function mayRead({ path, realPath }: Location, { tool, effects }: Subject, policy: Policy): boolean {
  const file: Encounter = { kind: 'read', path, realPath };
  if (isOrdinary(file, rulesFor(tool, policy), policy)) return true;
  const named = effects.filter((effect) => effect.kind === 'read');
  return !standsOut(file, named, tool, policy);
}
