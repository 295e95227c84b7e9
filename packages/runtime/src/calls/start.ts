import type { Watch } from '../checkpoints/checkpoints.ts';
import { saveContents, withoutContents } from '../store/contents.ts';
import type { Ruling } from './decide.ts';
import { planFields } from './ending.ts';
import type { HeldCall } from './held-call.ts';
import type { CallPlan } from './plan.ts';

const lookingGraceMs = 100;
const lockTimeoutMs = 600_000;

/** A call that goes round again keeps its locks, so its second plan cannot be overtaken in turn. */
async function lockPaths(held: HeldCall, plan: CallPlan): Promise<void> {
  const paths = plan.changes.flatMap(({ realPath, from }) => (from ? [realPath, from.realPath] : realPath));
  if (paths.every((path) => held.lock?.paths.includes(path))) return;
  held.lock?.release();
  const { acquired, release } = held.core.runtime.locks.request(paths);
  held.lock = { paths, release };
  await held.guard(acquired, lockTimeoutMs);
}

function markRunning(held: HeldCall, plan: CallPlan, ruling: Ruling): void {
  if (held.interruption) throw held.interruption;
  const { call, ledger } = held.record;
  // The plan that a person saw keeps its preview, with the hunks and verdicts that were worked out for them.
  const shown = ledger.answer && call.digest === plan.digest;
  const changes =
    plan.changes.length > 0 && !plan.own.external ? plan.changes.map(withoutContents) : undefined;
  held.change(
    { ...(!shown && planFields(plan, ruling)), status: 'running' },
    { startedAt: Date.now(), changes },
  );
  if (!ledger.answer) held.allowByRule(ruling);
}

/** Puts "started" on disk, with what is needed to reconcile and undo the call. Only then may it have its effect. */
export async function start(held: HeldCall, plan: CallPlan, ruling: Ruling): Promise<Watch | undefined> {
  const { core } = held;
  await lockPaths(held, plan);
  const followed = { ...plan, callId: held.record.call.id, readOnly: ruling.readOnly };
  const watch = plan.own.external ? undefined : await core.runtime.checkpoints.follow(core, followed);
  try {
    markRunning(held, plan, ruling);
    await held.save(async (tx) => {
      await saveContents(tx, core.id, plan.changes);
      await watch?.record(tx);
    });
  } catch (error) {
    await watch?.end(false);
    throw error;
  }
  held.settle();
  return watch;
}

/** A call that only looks has no effect to repeat, so "started" is stored only if it runs long enough to be seen. */
export async function startLooking(
  held: HeldCall,
  plan: CallPlan,
  ruling: Ruling,
): Promise<NodeJS.Timeout | undefined> {
  markRunning(held, plan, ruling);
  // One that was asked about is in the store already, where others could pick it up.
  const stored = held.record.revision !== 0;
  if (stored) await held.save();
  held.settle();
  return stored
    ? undefined
    : setTimeout(() => held.save().catch((error) => held.interrupt(error)), lookingGraceMs);
}
