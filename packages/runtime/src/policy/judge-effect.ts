import type { Effect, EffectOf } from '@countersign/protocol';
import { isInside } from '../workspace/paths.ts';
import { type Finding, finding } from './because.ts';
import { type Groups, matchCommand, matchFile, matchHost, pick } from './match.ts';
import type { Policy } from './policy.ts';
import { protectionOf } from './protected.ts';
import type { Match } from './rule-set.ts';

/** What the effects of one call are judged against. */
export interface Bench {
  policy: Policy;
  groups: Groups;
  /** The rules on the whole tool. */
  whole: readonly Match[];
  /** The command rule that allowed each part so far. A part's `run` effect comes before its writes. */
  allowedParts: Map<number, Match>;
}

const unknownReasons = { syntax: 'unknownSyntax', program: 'unknownProgram', file: 'unknownFile' } as const;

/** Whether an effect changes nothing, and so may happen in plan mode. */
export function looksOnly(effect: Effect): boolean {
  if (effect.kind === 'run') return effect.readOnly === true;
  if (effect.kind !== 'custom') return effect.kind === 'read';
  return !effect.escalation && (effect.sideEffect === 'none' || effect.sideEffect === 'read');
}

/** Steps 2 and 3. */
function guarded(matches: readonly Match[], { whole }: Bench): Finding | undefined {
  const denied = pick(matches, 'deny') ?? pick(whole, 'deny');
  if (denied) return finding('denyRule', denied);
  const asked = pick(matches, 'ask') ?? pick(whole, 'ask');
  return asked && finding('askRule', asked);
}

/** Step 6. */
function allowed(match: Match | undefined, { policy }: Bench): Finding | undefined {
  if (match) return finding('allowRule', match);
  return policy.mode === 'full-access' ? finding('fullAccess') : undefined;
}

function judgeFile(effect: EffectOf<'read' | 'write'>, bench: Bench): Finding {
  const { workspace, dataDir, writableRoots, outsideReads } = bench.policy;
  const { kind, path, realPath, part } = effect;
  if (isInside(dataDir, realPath) || isInside(dataDir, path)) return finding('dataFolder');

  // A command's paths are its own to answer for; a file tool and a starting folder are held to the roots.
  const confined = kind === 'write' ? part === undefined : effect.workdir;
  let outside = !isInside(workspace, realPath);
  if (outside && confined) {
    if (!writableRoots.some((root) => isInside(root, realPath))) {
      return finding(kind === 'write' ? 'writeOutside' : 'workdirOutside');
    }
    outside = false;
  }

  const matches = matchFile(bench.groups, effect, workspace);
  const guard = guarded(matches, bench);
  if (guard?.verdict === 'deny') return guard;
  const covering = outside ? matches.filter((match) => match.absolute) : matches;
  const rule = pick(covering, 'allow');
  // Where outside reads are refused, a secret out there must not get off with a question.
  if (outside && !rule && kind === 'read' && outsideReads === 'deny') return finding('readOutsideDenied');
  if (guard) return guard;

  const protection = protectionOf(effect, workspace);
  if (protection && !covering.some((match) => match.literal)) return finding(protection);
  if (rule) return finding('allowRule', rule);
  if (outside && kind === 'write') return finding('commandWritesOutside');
  if (outside) return finding(outsideReads === 'allow' ? 'readOutsideAllowed' : 'readOutside');

  const byCommand = kind === 'write' && effect.operand ? bench.allowedParts.get(part ?? -1) : undefined;
  return (
    allowed(byCommand ?? pick(bench.whole, 'allow'), bench) ?? finding(kind === 'read' ? 'looks' : 'write')
  );
}

function judgeRun(effect: EffectOf<'run'>, bench: Bench): Finding {
  const { groups } = bench;
  const own = matchCommand(groups, effect.forms ?? [effect.argv]);
  const inner = matchCommand(groups, effect.inner ?? []);
  if (effect.readOnly && !effect.inert)
    for (const group of groups) own.matches.push(...group.readOnlyCommands);
  for (const host of effect.hosts ?? []) inner.matches.push(...matchHost(groups, host));
  const guard = guarded(own.matches.concat(inner.matches), bench);
  if (guard) return guard;

  let hiddenFrom = own.possible ?? inner.possible;
  for (const group of effect.unknown ? groups : []) {
    hiddenFrom ??= group.pathGuard ?? (effect.unknown === 'file' ? undefined : group.commands.guard);
  }
  if (hiddenFrom) return finding('couldHide', hiddenFrom);

  const whole = pick(bench.whole, 'allow');
  if (effect.unknown) return allowed(whole, bench) ?? finding(unknownReasons[effect.unknown]);
  const rule = pick(own.matches, 'allow');
  if (rule && effect.part !== undefined) bench.allowedParts.set(effect.part, rule);
  return allowed(rule ?? whole, bench) ?? finding(effect.inert ? 'looks' : 'run');
}

function judgeReach(effect: EffectOf<'reach'>, bench: Bench): Finding {
  if (effect.private) return finding('privateAddress');
  const matches = matchHost(bench.groups, effect.host);
  return (
    guarded(matches, bench) ??
    allowed(pick(matches, 'allow') ?? pick(bench.whole, 'allow'), bench) ??
    finding('reach')
  );
}

function judgeCustom(effect: EffectOf<'custom'>, bench: Bench): Finding {
  const matches = bench.groups.flatMap((group) => group.effects.get(effect.name) ?? []);
  const guard = guarded(matches, bench);
  if (guard) return guard;
  if (effect.alwaysAsk) return finding('alwaysAsk');
  const rule = pick(matches, 'allow');
  if (effect.escalation) return allowed(rule, bench) ?? finding('escalation');
  return (
    allowed(rule ?? pick(bench.whole, 'allow'), bench) ?? finding(looksOnly(effect) ? 'looks' : 'custom')
  );
}

/** The verdict table, for one effect. */
export function judgeEffect(effect: Effect, bench: Bench): Finding {
  if (bench.policy.mode === 'plan' && !looksOnly(effect) && !(effect.kind === 'custom' && effect.alwaysAsk)) {
    return finding('planMode');
  }
  switch (effect.kind) {
    case 'read':
    case 'write':
      return judgeFile(effect, bench);
    case 'run':
      return judgeRun(effect, bench);
    case 'reach':
      return judgeReach(effect, bench);
    case 'custom':
      return judgeCustom(effect, bench);
  }
}
