import { sep } from 'node:path';
import type { EffectOf } from '@countersign/protocol';
import type { Location } from '../workspace/location.ts';
import { isInside } from '../workspace/paths.ts';
import { groupsOf, matchFile } from './match.ts';
import type { Policy, Subject } from './policy.ts';
import { mayBeSecret, protectionOf } from './protected.ts';

/**
 * Whether a file needs a verdict of its own, beyond the one on the named paths that it lies in: it is denied,
 * protected, or under an ask rule or outside the workspace where they are not.
 */
export function standsOut(
  file: EffectOf<'read' | 'write'>,
  named: readonly Location[],
  tool: Subject['tool'],
  policy: Policy,
): boolean {
  const { workspace, dataDir } = policy;
  const { kind, path, realPath } = file;
  if (isInside(dataDir, realPath) || isInside(dataDir, path)) return true;

  const groups = groupsOf(tool, policy);
  const matches = matchFile(groups, file, workspace);
  const around = (): Location[] => named.filter((folder) => isInside(folder.realPath, realPath));
  for (const { rule } of matches) {
    if (rule.action === 'deny') return true;
    if (rule.action === 'allow') continue;
    const wasAsked = around().some((folder) =>
      matchFile(groups, { ...folder, kind }, workspace).some((match) => match.rule === rule),
    );
    if (!wasAsked) return true;
  }

  const outside = !isInside(workspace, realPath);
  const covering = outside ? matches.filter((match) => match.absolute) : matches;
  const allowing = covering.filter(({ rule }) => rule.action === 'allow');
  if (protectionOf(file, workspace) && !allowing.some((match) => match.literal)) {
    return !named.some((other) => other.realPath === realPath);
  }
  if (!outside || allowing.length > 0 || (kind === 'read' && policy.outsideReads === 'allow')) return false;
  // A person's yes to a folder holds for what is in it. A rule holds only for what it matches.
  return around().every((folder) =>
    matchFile(groups, { ...folder, kind }, workspace).some(
      ({ absolute, rule }) => absolute && rule.action === 'allow',
    ),
  );
}

/** What is the same for each of the thousands of files that one search asks about. */
const searches = new WeakMap<
  Subject,
  { policy: Policy; named: Location[]; inside: string; hasGuards: boolean }
>();

/** Whether a file that a search, a listing or a glob came upon may be shown as part of this call. */
export function mayRead({ path, realPath }: Location, subject: Subject, policy: Policy): boolean {
  let search = searches.get(subject);
  if (search?.policy !== policy) {
    search = {
      policy,
      named: subject.effects.filter((effect) => effect.kind === 'read'),
      inside: policy.workspace + sep,
      hasGuards: groupsOf(subject.tool, policy).some((group) => group.pathGuard),
    };
    searches.set(subject, search);
  }
  const isOrdinary =
    !search.hasGuards && path === realPath && path.startsWith(search.inside) && !mayBeSecret(path);
  return isOrdinary || !standsOut({ kind: 'read', path, realPath }, search.named, subject.tool, policy);
}
