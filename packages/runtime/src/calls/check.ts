import type { Check } from '@countersign/protocol';
import { errorInfo } from '../countersign-error.ts';
import { copyJson } from '../json.ts';
import { say } from '../phrase.ts';
import { similarRules } from '../policy/similar.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { decide } from './decide.ts';
import { HeldCall } from './held-call.ts';
import { planCall } from './plan.ts';
import { policyOf } from './policy-of.ts';
import { type CallOptions, newRecord, parseCallOptions } from './submit.ts';

/** The first half of a call's path, with nothing stored. */
export async function checkCall(
  core: SessionCore,
  tool: string,
  input: unknown,
  options: CallOptions,
): Promise<Check> {
  try {
    const held = new HeldCall(core, newRecord(core, tool, input, parseCallOptions(options)));
    held.settle();
    const { call } = held.record;
    const plan = await planCall(held);
    const { verdict, because, signers } = await decide(held, plan);
    return copyJson({
      verdict,
      because,
      similar: verdict === 'deny' || signers ? [] : similarRules(plan, policyOf(core, call.subagent)),
      effects: plan.effects,
      summary: plan.summary,
      error:
        plan.failure?.mayBeTold && verdict !== 'deny'
          ? errorInfo(plan.failure.error, 'tool-failed')
          : undefined,
    });
  } catch (thrown) {
    const error = errorInfo(thrown, 'internal');
    const because = { step: 1, ...say('because.invalid', '{message}', { message: error.message }) };
    return { verdict: 'deny', because, similar: [], effects: [], error };
  }
}
