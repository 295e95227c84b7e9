import { relative, resolve, sep } from 'node:path';
import type { EffectOf, Verdict } from '@countersign/protocol';
import { displayPath, isInside } from '../workspace/paths.ts';
import { fitsInAnyOrder, sortFlags } from './flag-order.ts';
import { withSlashes } from './path-pattern.ts';
import type { Policy, Subject } from './policy.ts';
import { type CommandNode, foldCase, type Match, normaliseHost, type RuleGroup } from './rule-set.ts';

export type Groups = readonly RuleGroup[];
type Words = readonly (string | null)[];

/** The rules that hold for a tool, from every source. */
export function groupsOf({ name, fingerprint }: Subject['tool'], policy: Policy): Groups {
  const groups: RuleGroup[] = [];
  for (const ruleSet of policy.ruleSets) {
    for (const group of ruleSet.groupsFor(name)) {
      if (group.definition === undefined || group.definition === fingerprint) groups.push(group);
    }
  }
  return groups;
}

/** The match to name for an action, whatever the order in which the rules were given. */
export function pick(matches: readonly Match[], action: Verdict): Match | undefined {
  let first: Match | undefined;
  for (const match of matches) {
    if (match.rule.action === action && (!first || match.order < first.order)) first = match;
  }
  return first;
}

function matchPath(groups: Groups, path: string, workspace: string): Match[] {
  const found: Match[] = [];
  for (const { paths } of groups) {
    paths.absolute?.collect(foldCase(withSlashes(path)), found);
    paths.climbing?.collect(foldCase(withSlashes(relative(workspace, path))), found);
    if (paths.inside && isInside(workspace, path)) {
      paths.inside.collect(foldCase(displayPath(workspace, path)), found);
    }
  }
  return found;
}

/** Deny and ask rules are tried on the path as written and on the real path, allow rules on the real path. */
export function matchFile(groups: Groups, effect: EffectOf<'read' | 'write'>, workspace: string): Match[] {
  const found = matchPath(groups, effect.realPath, workspace);
  if (effect.path !== effect.realPath) {
    found.push(...matchPath(groups, effect.path, workspace).filter(({ rule }) => rule.action !== 'allow'));
  }
  return found.length === 0
    ? found
    : found.filter(({ rule }) => (rule.access ?? effect.kind) === effect.kind);
}

/** Whether a deny or ask rule could match something under a folder. */
export function guardsBelow(groups: Groups, effect: EffectOf<'read' | 'write'>, workspace: string): boolean {
  const folders = [effect.path, effect.realPath].map(foldCase);
  return groups.some(({ pathGuards }) =>
    pathGuards.some(({ rule, span }) => {
      if ((rule.access ?? effect.kind) !== effect.kind) return false;
      const base = foldCase(resolve(workspace, span.base));
      const reaches = (folder: string): boolean =>
        isInside(base, folder) && relative(base, folder).split(sep).length < span.depth;
      return folders.some((folder) => isInside(folder, base) || reaches(folder));
    }),
  );
}

export function matchHost(groups: Groups, host: string): Match[] {
  const found: Match[] = [];
  for (const group of groups) group.hosts.collect(normaliseHost(host), found);
  return found;
}

export interface CommandMatches {
  matches: Match[];
  /** A deny or ask rule that the words which are not known could turn out to match. */
  possible?: Match;
}

function matchInAnyOrder({ flagGuards }: RuleGroup, words: Words): Match[] {
  const command = sortFlags(words);
  if (!command) return [];
  const guards = flagGuards.get(command.head) ?? [];
  return guards.filter(({ sorted, open }) => fitsInAnyOrder(sorted, open, command)).map(({ match }) => match);
}

export function matchCommand(groups: Groups, forms: readonly Words[]): CommandMatches {
  const found: CommandMatches = { matches: [] };
  for (const group of groups) {
    for (const words of forms) {
      if (group.flagGuards.size > 0) found.matches.push(...matchInAnyOrder(group, words));
      let node: CommandNode | undefined = group.commands;
      for (let at = 0; node; at++) {
        for (const match of node.open) found.matches.push(match);
        const word: string | null | undefined = words[at];
        if (word === undefined) found.matches.push(...node.exact);
        if (word === null) found.possible ??= node.guard;
        node = typeof word === 'string' ? node.next.get(word) : undefined;
      }
    }
  }
  return found;
}
