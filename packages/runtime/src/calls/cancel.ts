import type { Actor, Call } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import { inBatches } from '../in-batches.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { openCalls } from '../store/calls.ts';
import { Cancellation, cutShort, endCall, failure } from './ending.ts';
import { revise } from './save.ts';

/** Resolves once the call has ended, which it may have done in another way first. */
export async function cancelCall(core: SessionCore, id: string, reason: string, by?: Actor): Promise<void> {
  const cancellation = new Cancellation(reason, by);
  // A call that has only just been made is still being looked up.
  if (!core.held.has(id)) await core.lastLookUp;
  const held = core.held.get(id);
  held?.interrupt(cancellation);
  await held?.released;
  await revise(core, id, async (record) => {
    if (!record && !held) throw new CountersignError('not-found', `The session has no call ${id}.`);
    if (!record || record.call.result) return;
    if (core.held.has(id)) return cancelCall(core, id, reason, by);
    // Another process that runs it sees the event, and stops.
    await endCall(core, record, (record.call.status === 'running' ? cutShort : failure)(cancellation));
  });
}

export async function cancelCalls(
  core: SessionCore,
  which: (call: Call) => boolean,
  reason: string,
  by?: Actor,
): Promise<void> {
  const cancel = (calls: Call[]): Promise<unknown> =>
    inBatches(calls.filter(which), (call) => cancelCall(core, call.id, reason, by));
  function cancelHeld(): Promise<unknown> {
    const held = [...core.held.values()].filter(({ record }) => which(record.call));
    const cancellation = new Cancellation(reason, by);
    for (const call of held) call.interrupt(cancellation);
    return cancel(held.map(({ record }) => record.call));
  }
  // What runs here stops before the store is even read.
  await Promise.all([cancelHeld(), core.lastLookUp.then(cancelHeld)]);
  await cancel(await openCalls(core.store, core.id));
}
