import type { Effect } from '@countersign/protocol';
import { type Finding, finding } from './because.ts';
import { type CallRules, factsOf, looksOnly } from './facts.ts';
import { pick } from './match.ts';

/** The verdict table, for one effect. The first step that applies decides. */
export function verdictOn(effect: Effect, rules: CallRules): Finding {
  const { mode, outsideReads } = rules.policy;
  const { refusal, matches, hiddenFrom, misspeltIn, alwaysAsk, protection, outside, allowedBy, otherwise } =
    factsOf(effect, rules);

  // 1. What nobody can allow.
  if (mode === 'plan' && !looksOnly(effect) && !alwaysAsk) return finding('planMode');
  if (refusal) return finding(refusal);

  // 2. A deny rule. Refusing outside reads ranks with it, or a secret out there would get off with a question.
  const deniedBy = pick(matches, 'deny') ?? pick(rules.whole, 'deny');
  if (deniedBy) return finding('denyRule', deniedBy);
  if (outside === 'read' && outsideReads === 'deny') return finding('readOutsideDenied');

  // 3. An ask rule.
  const askedBy = pick(matches, 'ask') ?? pick(rules.whole, 'ask');
  if (askedBy) return finding('askRule', askedBy);
  if (hiddenFrom) return finding('couldHide', hiddenFrom);
  if (misspeltIn) return finding('misspeltEffect', misspeltIn);
  if (alwaysAsk) return finding('alwaysAsk');

  // 4. A protected file.
  if (protection) return finding(protection);

  // 5. Outside the workspace.
  if (outside === 'write') return finding('commandWritesOutside');
  if (outside === 'read') return finding(outsideReads === 'allow' ? 'readOutsideAllowed' : 'readOutside');

  // 6. An allow rule, or full access.
  if (allowedBy) return finding('allowRule', allowedBy);
  if (mode === 'full-access') return finding('fullAccess');

  // 7. It only looks. 8. Anything else.
  return finding(otherwise);
}
