import { CountersignError } from '../countersign-error.ts';
import { amend } from './amend.ts';
import { ask } from './ask.ts';
import { decide } from './decide.ts';
import { denial, failure } from './ending.ts';
import { execute } from './execute.ts';
import type { HeldCall } from './held-call.ts';
import { planCall } from './plan.ts';

/** A redirect, or a file that changed between the plan and the write, sends a call round again. */
const maxRounds = 12;

/**
 * The one path of a call. It returns when the call has ended or waits. Nothing of a waiting call stays in
 * memory: an answer sends it down this path again, in this process or another, and that is the recheck.
 */
export async function advance(held: HeldCall): Promise<void> {
  const { core } = held;
  for (let round = 0; round < maxRounds; round++) {
    const { call, ledger } = held.record;
    const { answer } = ledger;

    let plan = await held.guard(planCall(held, call.input));
    let ruling = await held.guard(decide(core, call, plan));
    if (ruling.verdict === 'deny') return held.end(denial(plan, ruling));
    if (plan.failure?.mayBeTold) return held.end({ ...failure(plan.failure.error), plan });

    const signed = answer?.digest === plan.digest;
    if (!signed && (answer || ruling.verdict === 'ask')) return ask(held, plan, ruling);

    if (answer && (answer.hunks || answer.trial || answer.input !== undefined)) {
      plan = await held.guard(amend(held, plan, answer));
      ruling = await held.guard(decide(core, held.record.call, plan));
      if (ruling.verdict === 'deny') return held.end(denial(plan, ruling));
    }
    if (plan.failure) return held.end({ ...failure(plan.failure.error), plan });

    const ending = await execute(held, plan, ruling);
    if (ending) return held.end(ending);
  }
  throw new CountersignError('unsettled', `The call was planned ${maxRounds} times and kept changing.`, {
    retryable: true,
  });
}
