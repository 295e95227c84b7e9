import type { Watch } from '../checkpoints/checkpoints.ts';
import { looksOnly } from '../policy/judge.ts';
import { saveContents, withoutContents } from '../store/contents.ts';
import { type Ruling, stillHolds } from './decide.ts';
import { planFields } from './ending.ts';
import type { HeldCall } from './held-call.ts';
import type { CallPlan } from './plan.ts';

/** A call that has started. */
export interface Run {
  /** As for a checkpoint's watch, if the call has one. */
  end(...how: Parameters<Watch['end']>): Promise<boolean> | undefined;
}

const lookingGraceMs = 100;
const lockTimeoutMs = 600_000;

/** A call that goes round again keeps its locks, so its second plan cannot be overtaken in turn. */
async function lockPaths(held: HeldCall, plan: CallPlan): Promise<void> {
  const paths = plan.changes.flatMap(({ realPath, from }) => (from ? [realPath, from.realPath] : realPath));
  if (paths.every((path) => held.lock?.paths.has(path))) return;
  held.lock?.release();
  const { acquired, release } = held.core.runtime.locks.request(paths);
  held.lock = { paths: new Set(paths), release };
  await held.guard(acquired, lockTimeoutMs);
}

function markRunning(held: HeldCall, plan: CallPlan, ruling: Ruling): void {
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

function mayGoOn(held: HeldCall, plan: CallPlan, ruling: Ruling): boolean {
  if (held.interruption) throw held.interruption;
  return stillHolds(held, plan, ruling);
}

/** Puts "started" on disk, with what is needed to reconcile and undo the call. Only then may it have its effect. */
async function startStored(held: HeldCall, plan: CallPlan, ruling: Ruling): Promise<Run | undefined> {
  const { core } = held;
  await lockPaths(held, plan);
  const followed = { ...plan, callId: held.record.call.id, readOnly: ruling.readOnly };
  const watch = plan.own.external ? undefined : await core.runtime.checkpoints.follow(core, followed);
  let run: Run | undefined;
  try {
    if (!mayGoOn(held, plan, ruling)) return undefined;
    markRunning(held, plan, ruling);
    await held.save(async (tx) => {
      await saveContents(tx, core.id, plan.changes);
      await watch?.record(tx);
    });
    // That commit has brought in every rule that any process stored before it.
    if (mayGoOn(held, plan, ruling)) run = { end: (...how) => watch?.end(...how) };
    return run;
  } finally {
    if (!run) await watch?.end(false);
  }
}

/** A call that only looks has no effect to repeat, so "started" is stored only if it runs long enough to be seen. */
function startLooking(held: HeldCall, plan: CallPlan, ruling: Ruling): Run | undefined {
  if (!mayGoOn(held, plan, ruling)) return undefined;
  markRunning(held, plan, ruling);
  const timer = setTimeout(() => held.save().catch((error) => held.interrupt(error)), lookingGraceMs);
  return { end: () => void clearTimeout(timer) };
}

/** Gives no run if the verdict was overtaken while the call waited for its locks, its checkpoint or the store. */
export async function start(held: HeldCall, plan: CallPlan, ruling: Ruling): Promise<Run | undefined> {
  const { sideEffect } = plan.tool;
  const looking = (sideEffect === 'none' || sideEffect === 'read') && plan.effects.every(looksOnly);
  // One that was asked about is in the store already, where others could pick it up.
  const run =
    looking && !held.stored ? startLooking(held, plan, ruling) : await startStored(held, plan, ruling);
  if (run) held.settle();
  return run;
}
