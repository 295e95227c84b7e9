import type { Actor, Call } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { openCalls } from '../store/calls.ts';
import { Cancellation, endCall, failure } from './ending.ts';
import { revise } from './save.ts';

/** Resolves once the call has ended, which it may have done in another way first. */
export async function cancelCall(core: SessionCore, id: string, reason: string, by?: Actor): Promise<void> {
  const cancellation = new Cancellation(reason, by);
  const held = core.held.get(id);
  held?.interrupt(cancellation);
  await held?.released;
  await revise(core, id, async (record) => {
    if (!record && !held) throw new CountersignError('not-found', `The session has no call ${id}.`);
    // A process that runs it sees the event, and stops.
    if (record && !record.call.result) await endCall(core, record, failure(cancellation));
  });
}

export async function cancelCalls(
  core: SessionCore,
  which: (call: Call) => boolean,
  reason: string,
  by?: Actor,
): Promise<void> {
  const cancel = (calls: Call[]): Promise<unknown> =>
    Promise.all(calls.filter(which).map((call) => cancelCall(core, call.id, reason, by)));
  // What runs here stops before the store is even read.
  await cancel([...core.held.values()].map((held) => held.record.call));
  await cancel(await openCalls(core.store, core.id));
}
