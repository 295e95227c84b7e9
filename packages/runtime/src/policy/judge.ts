import type { Effect, Risk, Verdict } from '@countersign/protocol';
import { displayPath } from '../workspace/paths.ts';
import { explain, explainUnattended, type Finding } from './because.ts';
import { type CallRules, looksOnly } from './facts.ts';
import { groupsOf } from './match.ts';
import type { Judgement, Policy, Subject } from './policy.ts';
import { protectionOf } from './protected.ts';
import type { Match } from './rule-set.ts';
import { verdictOn } from './verdict.ts';

export { looksOnly };

const strictness: Record<Verdict, number> = { allow: 0, ask: 1, deny: 2 };

export interface Judged extends Finding {
  effect: Effect;
}

/** The finding on each effect, before `unattended` turns questions into denials. */
export function findingsOf({ tool, effects }: Subject, policy: Policy): Judged[] {
  const groups = groupsOf(tool, policy);
  const whole: Match[] = [];
  for (const group of groups) for (const match of group.whole) whole.push(match);
  const rules: CallRules = { policy, groups, effects, whole, allowedParts: new Map() };
  // A call that states no effect is one effect, named after its tool.
  const stated: readonly Effect[] =
    effects.length > 0 ? effects : [{ kind: 'custom', name: tool.name, sideEffect: tool.sideEffect }];
  return stated.map((effect) => {
    const { reason, step, verdict, match } = verdictOn(effect, rules);
    return { reason, step, verdict, match, effect };
  });
}

/** The strictest finding decides, and among equals the one from the earliest step. */
function deciding(findings: readonly Judged[]): Judged {
  return findings.reduce((first, next) => {
    const stricter = strictness[next.verdict] - strictness[first.verdict];
    return stricter > 0 || (stricter === 0 && next.step < first.step) ? next : first;
  });
}

function about(effect: Effect, workspace: string): Record<string, string> {
  if (effect.kind === 'run') {
    const words = effect.forms?.at(-1) ?? effect.argv;
    const program = words.find((word) => !word?.includes('=')) ?? effect.argv[0] ?? '';
    return { program: program.slice(0, 100) };
  }
  if (effect.kind === 'reach') return { host: effect.host };
  if (effect.kind === 'custom') return { name: effect.name };
  return { path: displayPath(workspace, effect.realPath) };
}

function riskOf({ effect, step }: Judged): Risk {
  if (step === 4) return 'high';
  if (looksOnly(effect)) return step === 5 ? 'medium' : 'low';
  if (effect.kind === 'run') return effect.unknown || effect.stem === undefined ? 'high' : 'medium';
  if (effect.kind === 'custom')
    return effect.escalation || effect.sideEffect === 'irreversible' ? 'high' : 'medium';
  return step === 5 ? 'high' : 'medium';
}

/** Judges each effect of a call. Pure, and independent of the order of rules. */
export function judge(subject: Subject, policy: Policy): Judgement {
  const findings = findingsOf(subject, policy);
  const settle = ({ verdict }: Finding): Verdict =>
    verdict === 'ask' && policy.unattended ? 'deny' : verdict;
  const decisive = deciding(findings);
  const verdict = settle(decisive);
  const because = explain(decisive, about(decisive.effect, policy.workspace));
  const risks = findings.map(riskOf);

  const judgement: Judgement = {
    verdict,
    because: verdict === decisive.verdict ? because : explainUnattended(because),
    verdicts: findings.map(settle),
    readOnly: findings.every(
      ({ effect }) =>
        looksOnly(effect) &&
        !(effect.kind === 'read' && effect.part !== undefined && protectionOf(effect, policy.workspace)),
    ),
    risk: risks.includes('high') ? 'high' : risks.includes('medium') ? 'medium' : 'low',
  };
  if (policy.mode === 'full-access') {
    judgement.wouldHaveBeen = settle(deciding(findingsOf(subject, { ...policy, mode: 'default' })));
  }
  return judgement;
}
