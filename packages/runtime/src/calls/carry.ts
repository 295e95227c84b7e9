import { existsSync } from 'node:fs';
import type { Result } from '@countersign/protocol';
import { errorInfo } from '../countersign-error.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { type CallRecord, loadCall } from '../store/calls.ts';
import { advance } from './call-path.ts';
import { failure } from './ending.ts';
import { HeldCall } from './held-call.ts';
import { reconcile } from './reconcile.ts';
import { isSaveFailure, Superseded } from './save.ts';
import { stillOpen, unrecorded } from './unrecorded.ts';

export function tellWaiters(
  core: SessionCore,
  id: string,
  result: Result | undefined,
  requestHash?: string,
): void {
  const waiters = core.waiters.get(id);
  core.waiters.delete(id);
  for (const waiter of waiters ?? []) waiter(result, requestHash);
}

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
  core.held.set(record.call.id, held);
  held.released = carryHeld(held);
}

async function pickUp(core: SessionCore, id: string): Promise<void> {
  const record = await loadCall(core.store, core.id, id);
  if (!record) return;
  const { call, ledger } = record;
  if (call.result) return tellWaiters(core, id, call.result, ledger.requestHash);
  if (call.status === 'waiting' || !(await mayHold(core, record))) return;
  const held = core.held.get(id);
  if (held) held.again = true;
  else if (!core.runtime.closing) hold(core, record);
}

async function mayHold(core: SessionCore, { holder, call, ledger }: CallRecord): Promise<boolean> {
  const { lease, tools } = core.runtime;
  if (holder === lease.holder) return true;
  const able =
    existsSync(core.workspace) && (call.status === 'running' || tools.find(call.tool, ledger.version));
  return Boolean(able) && !(await lease.liveHolders()).has(holder ?? '');
}

async function carryHeld(held: HeldCall): Promise<void> {
  const { core } = held;
  const { id, status } = held.record.call;
  let trouble: unknown;
  try {
    try {
      await (status === 'running' ? reconcile(held) : advance(held));
      // A cancel can come while the question is being saved.
      if (held.interruption && !held.ending) throw held.interruption;
    } catch (error) {
      if (isSaveFailure(error) || held.ending) throw error;
      await held.end(failure(error));
    }
  } catch (error) {
    trouble = error;
  }
  core.held.delete(id);
  held.lock?.release();

  const { call, ledger, revision } = held.record;
  if (call.result) tellWaiters(core, id, call.result, ledger.requestHash);
  else if (trouble instanceof Superseded && revision === 0) tellWaiters(core, id, undefined);
  else if (trouble instanceof Superseded || held.again) carry(core, id);
  else if (trouble) {
    const error = errorInfo(trouble, 'internal');
    tellWaiters(core, id, revision === 0 ? unrecorded(error) : stillOpen(error));
  }
  held.settle();
}
