import {
  type Actor,
  type ListedRule,
  type Rule,
  type RuleSource,
  type Scope,
  scopeSchema,
} from '@countersign/protocol';
import { stringify } from 'safe-stable-stringify';
import { CountersignError } from '../countersign-error.ts';
import { copyJson } from '../json.ts';
import { parse } from '../parse.ts';
import { compileRules } from '../policy/rule-set.ts';
import { sha256 } from '../sha256.ts';
import { saveRules } from '../store/scopes.ts';
import type { Transaction } from '../store/transaction.ts';
import { refuseMisspeltTools } from '../tools/misspelt-tools.ts';
import type { SessionCore } from './session-core.ts';

const maxRulesInScope = 10_000;

export function listed(rule: Rule, source: RuleSource): ListedRule {
  return { id: sha256(source + stringify(rule)).slice(0, 20), rule, source };
}

export function listRules(core: SessionCore): ListedRule[] {
  const remembered = scopeSchema.options.flatMap((scope) => [...core.scopes[scope].rules.values()]);
  return [...core.runtime.hostRules, ...remembered.sort((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0))];
}

export function checkRules(core: SessionCore, rules: readonly Rule[], scope: Scope): void {
  compileRules(rules, parse(scopeSchema, scope, 'invalid-rule', 'The scope'));
  refuseMisspeltTools(rules, core.runtime.tools);
  if (core.scopes[scope].rules.size + rules.length > maxRulesInScope) {
    throw new CountersignError(
      'too-many-rules',
      `A scope holds at most ${maxRulesInScope} rules. Remove some first.`,
    );
  }
}

export async function changeRules(
  tx: Transaction,
  core: SessionCore,
  scope: Scope,
  { add = [], remove }: { add?: readonly Rule[]; remove?: ListedRule[] },
  by: Actor,
): Promise<void> {
  const { added, removed } = await saveRules(tx, core.scopes[scope].key, {
    add: add.map((rule) => ({ ...listed(rule, scope), by: by.id, createdAt: Date.now() })),
    remove,
  });
  for (const [verb, rules] of Object.entries({ Add: added, Remove: removed })) {
    for (const { rule } of rules) {
      await core.audit(tx, { kind: 'rule', summary: `${verb} a rule (${scope})`, rule, by: by.id });
    }
  }
}

export async function grant(
  core: SessionCore,
  rules: readonly Rule[],
  scope: Scope,
  by: Actor,
): Promise<void> {
  checkRules(core, rules, scope);
  const add = copyJson(rules);
  await core.store.commit((tx) => changeRules(tx, core, scope, { add }, by));
}

export function findRule(core: SessionCore, id: string): ListedRule & { source: Scope } {
  const rule = listRules(core).find((candidate) => candidate.id === id);
  if (!rule)
    throw new CountersignError('not-found', `There is no rule ${id}. It may have been removed already.`);
  const { source } = rule;
  if (source === 'host')
    throw new CountersignError('forbidden', "That rule is in the host's configuration. Change it there.");
  return { ...rule, source };
}

export async function revoke(core: SessionCore, id: string, by: Actor): Promise<void> {
  const rule = findRule(core, id);
  await core.store.commit((tx) => changeRules(tx, core, rule.source, { remove: [rule] }, by));
}
