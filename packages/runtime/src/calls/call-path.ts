import { CountersignError } from '../countersign-error.ts';
import { amend, isAmended } from './amend.ts';
import { ask } from './ask.ts';
import { decide, hasItsSigners } from './decide.ts';
import { denial, failure } from './ending.ts';
import { execute } from './execute.ts';
import type { HeldCall } from './held-call.ts';
import { planCall } from './plan.ts';
import { start } from './start.ts';

/** A redirect, or a file or a rule that changed between the verdict and the effect, sends a call round again. */
const maxRounds = 12;

/**
 * The one path of a call. It returns when the call has ended or waits. A waiting call lives in the store: an
 * answer sends it down this path again, in this process or another, and that is the recheck.
 */
export async function advance(held: HeldCall): Promise<void> {
  for (let round = 0; round < maxRounds; round++) {
    const { answer } = held.record.ledger;

    let plan = await planCall(held);
    let ruling = await decide(held, plan);
    if (ruling.verdict === 'deny') return held.end(denial(plan, ruling));
    if (plan.failure?.mayBeTold) return held.end({ ...failure(plan.failure.error), plan });
    if (answer ? answer.digest !== plan.digest : ruling.verdict === 'ask') return ask(held, plan, ruling);

    if (answer && isAmended(answer)) {
      plan = await held.guard(amend(held, plan, answer));
      ruling = await decide(held, plan);
      if (ruling.verdict === 'deny') return held.end(denial(plan, ruling));
    }
    if (!hasItsSigners(held, ruling)) return ask(held, plan, ruling);
    if (plan.failure) return held.end({ ...failure(plan.failure.error), plan });

    const run = await start(held, plan, ruling);
    const ending = run && (await execute(held, plan, ruling, run));
    if (ending) return held.end(ending);
  }
  throw new CountersignError('unsettled', `The call was planned ${maxRounds} times and kept changing.`, {
    retryable: true,
  });
}
