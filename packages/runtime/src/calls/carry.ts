import { existsSync } from 'node:fs';
import { errorInfo } from '../countersign-error.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { type CallRecord, loadCall } from '../store/calls.ts';
import { advance } from './call-path.ts';
import { failure, Shutdown } from './ending.ts';
import { HeldCall } from './held-call.ts';
import { reconcile } from './reconcile.ts';
import { isSaveFailure, Superseded } from './save.ts';
import { stillOpen, unrecorded } from './unrecorded.ts';

/** Moves a call on as far as this process may, and tells its callers if it has ended. */
export function carry(core: SessionCore, id: string): void {
  const held = core.held.get(id);
  if (held) held.again = true;
  else if (!core.runtime.closing) {
    const settle = core.unsettled.begin();
    core.runtime.inBackground('Carrying a call on', () => pickUp(core, id)).then(settle);
  }
}

/** Takes a call down its path in this process. */
export function hold(core: SessionCore, record: CallRecord): void {
  const held = new HeldCall(core, { ...record, holder: core.runtime.lease.holder });
  // A map that has grown old keeps what it held before it was resized, until V8's next full collection.
  if (core.held.size === 0) core.held = new Map();
  core.held.set(record.call.id, held);
  held.released = carryHeld(held);
}

async function pickUp(core: SessionCore, id: string): Promise<void> {
  const record = await loadCall(core.store, core.id, id);
  if (!record) return;
  const { call, ledger } = record;
  if (call.result) return core.waiters.tell(id, call.result, ledger.requestHash);
  if (call.status === 'waiting' || !(await mayHold(core, record))) return;
  const held = core.held.get(id);
  if (held) held.again = true;
  else if (!core.runtime.closing) hold(core, record);
}

async function mayHold(core: SessionCore, { holder, call, ledger }: CallRecord): Promise<boolean> {
  const { lease, tools } = core.runtime;
  if (holder === lease.holder) return true;
  // Another project's runtime has other rules, and leaves the call alone unless it is asked for it.
  if (core.foreign && !core.waiters.has(call.id)) return false;
  const able =
    existsSync(core.workspace) && (call.status === 'running' || tools.find(call.tool, ledger.version));
  return Boolean(able) && !(await lease.liveHolders()).has(holder ?? '');
}

/** Returns with the call ended, waiting, or left for the next runtime. Throws only if it could not be saved. */
async function bringToRest(held: HeldCall): Promise<void> {
  const taken = held.record;
  try {
    await (taken.call.status === 'running' ? reconcile(held) : advance(held));
    // A cancel can come while the question is being saved.
    if (held.interruption && !held.ending) throw held.interruption;
  } catch (error) {
    if (isSaveFailure(error) || held.ending) throw error;
    if (!(error instanceof Shutdown) || held.begun) return held.end(failure(error));
    // A shutdown takes away no yes. If "started" is on disk, it is taken back.
    if (taken.call.status === 'planning' && held.record.call.status === 'running' && held.stored) {
      held.record = { ...taken, revision: held.record.revision };
      await held.save();
    }
  }
}

async function carryHeld(held: HeldCall): Promise<void> {
  const { core } = held;
  const { id } = held.record.call;
  let trouble: unknown;
  try {
    await bringToRest(held);
  } catch (error) {
    trouble = error;
  }
  core.held.delete(id);
  held.lock?.release();

  const { call, ledger } = held.record;
  if (call.result) core.waiters.tell(id, call.result, ledger.requestHash);
  else if (trouble instanceof Superseded && !held.stored) core.waiters.tell(id, undefined);
  else if (trouble instanceof Superseded || held.again) carry(core, id);
  else if (trouble)
    core.waiters.tell(id, (held.stored ? stillOpen : unrecorded)(errorInfo(trouble, 'internal')));
  held.settle();
}
