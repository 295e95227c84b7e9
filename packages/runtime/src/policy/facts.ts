import type { Effect, EffectOf } from '@countersign/protocol';
import { isInside } from '../workspace/paths.ts';
import type { Reason } from './because.ts';
import { type Groups, matchCommand, matchFile, matchHost, pick } from './match.ts';
import { isSlipFor } from './misspelling.ts';
import type { Policy } from './policy.ts';
import { protectionOf } from './protected.ts';
import type { Match } from './rule-set.ts';

/** What the verdict table asks about one effect, in the order of its steps. */
export interface Facts {
  /** Why no rule or mode can allow it. */
  refusal?: Reason;
  /** The rules that match it. */
  matches: readonly Match[];
  /** A deny or ask rule that the part of it which is not known could turn out to match. */
  hiddenFrom?: Match;
  /** A deny or ask rule that misses its name by one slip. */
  misspeltIn?: Match;
  alwaysAsk?: boolean;
  /** Why its file is protected, unless an allow rule names that file. */
  protection?: Reason;
  /** It reads or writes outside the workspace, and no allow rule covers that. */
  outside?: 'read' | 'write';
  allowedBy?: Match;
  /** The reason that holds if nothing else does. */
  otherwise: Reason;
}

/** What the effects of one call are judged against. */
export interface CallRules {
  policy: Policy;
  groups: Groups;
  effects: readonly Effect[];
  /** The rules on the whole tool. */
  whole: readonly Match[];
  /** The command rule that allows each part so far. A part's `run` effect comes before its writes. */
  allowedParts: Map<number | undefined, Match>;
}

const unknownReasons = {
  syntax: 'unknownSyntax',
  program: 'unknownProgram',
  file: 'unknownFile',
  size: 'tooLarge',
} as const;

/** Whether an effect changes nothing, and so may happen in plan mode. */
export function looksOnly(effect: Effect): boolean {
  if (effect.kind === 'run') return effect.readOnly === true;
  if (effect.kind !== 'custom') return effect.kind === 'read';
  return !effect.escalation && (effect.sideEffect === 'none' || effect.sideEffect === 'read');
}

/** What the rules on paths say of a file, whichever tool or command uses it. */
export function pathFacts(effect: EffectOf<'read' | 'write'>, groups: Groups, policy: Policy): Facts {
  const { workspace, dataDir, writableRoots } = policy;
  const { kind, path, realPath, part } = effect;
  const otherwise = kind === 'read' ? 'looks' : 'write';
  if (isInside(dataDir, realPath) || isInside(dataDir, path)) {
    return { refusal: 'dataFolder', matches: [], otherwise };
  }
  // A command's paths are its own to answer for; a file tool and a starting folder are held to the roots.
  const isConfined = kind === 'write' ? part === undefined : effect.workdir;
  const isBeyond = !isInside(workspace, realPath);
  if (isBeyond && isConfined && !writableRoots.some((root) => isInside(root, realPath))) {
    return { refusal: kind === 'write' ? 'writeOutside' : 'workdirOutside', matches: [], otherwise };
  }

  const isOutside = isBeyond && !isConfined;
  const matches = matchFile(groups, effect, workspace);
  const covering = isOutside ? matches.filter(({ absolute }) => absolute) : matches;
  const allowedBy = pick(covering, 'allow');
  const isNamed = covering.some(({ literal, rule }) => literal && rule.action === 'allow');
  return {
    matches,
    protection: isNamed ? undefined : protectionOf(effect, workspace),
    outside: isOutside && !allowedBy ? kind : undefined,
    allowedBy,
    otherwise,
  };
}

function fileFacts(effect: EffectOf<'read' | 'write'>, rules: CallRules): Facts {
  const facts = pathFacts(effect, rules.groups, rules.policy);
  if (effect.kind === 'write' && effect.operand) facts.allowedBy ??= rules.allowedParts.get(effect.part);
  facts.allowedBy ??= pick(rules.whole, 'allow');
  return facts;
}

function runFacts(effect: EffectOf<'run'>, { groups, whole, allowedParts }: CallRules): Facts {
  const { forms = [effect.argv], inner = [], hosts = [], readOnly, inert, unknown, part } = effect;
  const own = matchCommand(groups, forms);
  const within = matchCommand(groups, inner);
  let hiddenFrom = own.possible ?? within.possible;
  for (const group of groups) {
    if (readOnly && !inert) own.matches.push(...group.readOnlyCommands);
    if (unknown)
      hiddenFrom ??= group.pathGuards[0] ?? (unknown === 'file' ? undefined : group.commands.guard);
  }
  const byCommand = unknown ? undefined : pick(own.matches, 'allow');
  if (byCommand && part !== undefined) allowedParts.set(part, byCommand);
  return {
    matches: own.matches.concat(within.matches, ...hosts.map((host) => matchHost(groups, host))),
    hiddenFrom,
    protection: unknown === 'size' ? unknownReasons.size : undefined,
    allowedBy: byCommand ?? pick(whole, 'allow'),
    otherwise: unknown ? unknownReasons[unknown] : inert ? 'looks' : 'run',
  };
}

function reachFacts(effect: EffectOf<'reach'>, { groups, whole }: CallRules): Facts {
  const matches = matchHost(groups, effect.host);
  return {
    refusal: effect.private ? 'privateAddress' : undefined,
    matches,
    allowedBy: pick(matches, 'allow') ?? pick(whole, 'allow'),
    otherwise: 'reach',
  };
}

/** The commands that a call is about: a `cd` or a `tail` counts only where there is nothing else. */
export function mainCommands(effects: readonly Effect[]): EffectOf<'run'>[] {
  const runs = effects.filter((effect) => effect.kind === 'run');
  const weighty = runs.filter((run) => !run.readOnly);
  return weighty.length > 0 ? weighty : runs;
}

/** A rule that names the effect beside a command, if each of the call's main commands has one. */
function allowedWithCommands(name: string, { groups, effects }: CallRules): Match | undefined {
  const found = mainCommands(effects).map(({ argv, forms = [argv], unknown }) => {
    const matches = unknown ? [] : matchCommand(groups, forms).matches;
    return pick(
      matches.filter(({ rule }) => rule.effect === name),
      'allow',
    );
  });
  return found.includes(undefined) ? undefined : found[0];
}

/** Effects have no list to check a rule against, and a host whose own rule has this very name has told the two apart. */
function misspellingOf(name: string, matches: readonly Match[], { groups }: CallRules): Match | undefined {
  if (matches.some(({ source }) => source === 'host')) return undefined;
  const near = groups.flatMap(({ effectGuards }) =>
    effectGuards.filter(({ rule }) => isSlipFor(rule.effect ?? '', name)),
  );
  return pick(near, 'deny') ?? pick(near, 'ask');
}

function customFacts(effect: EffectOf<'custom'>, rules: CallRules): Facts {
  const { name, alwaysAsk, escalation } = effect;
  const matches: Match[] = [];
  for (const group of rules.groups) group.effects.collect(name, matches);
  return {
    matches,
    misspeltIn: misspellingOf(name, matches, rules),
    alwaysAsk,
    allowedBy:
      pick(matches, 'allow') ??
      allowedWithCommands(name, rules) ??
      (escalation ? undefined : pick(rules.whole, 'allow')),
    otherwise: escalation ? 'escalation' : looksOnly(effect) ? 'looks' : 'custom',
  };
}

export function factsOf(effect: Effect, rules: CallRules): Facts {
  switch (effect.kind) {
    case 'read':
    case 'write':
      return fileFacts(effect, rules);
    case 'run':
      return runFacts(effect, rules);
    case 'reach':
      return reachFacts(effect, rules);
    case 'custom':
      return customFacts(effect, rules);
  }
}
