import type { Rule, Subagent } from '@countersign/protocol';
import type { Policy } from '../policy/policy.ts';
import { compileRules } from '../policy/rule-set.ts';
import type { SessionCore } from '../sessions/session-core.ts';

/** The state key of what was allowed for one run of a subagent. */
export const runKey = (subagent: Subagent): string => `run:${subagent.runId}`;

export function policyOf(core: SessionCore, subagent?: Subagent): Policy {
  const { hostRuleSet, settings, dataDir } = core.runtime;
  const { session, workspace, always } = core.scopes;
  const ruleSets = [hostRuleSet, session.ruleSet, workspace.ruleSet, always.ruleSet];
  const forRun = subagent && core.state<Rule[]>(runKey(subagent));
  if (forRun) ruleSets.push(compileRules(forRun, 'session'));
  const { unattended, writableRoots, outsideReads } = settings;
  return {
    ruleSets,
    mode: core.mode(subagent),
    unattended,
    workspace: core.workspace,
    dataDir,
    writableRoots,
    outsideReads,
  };
}
