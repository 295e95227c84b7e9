import { setTimeout as delay } from 'node:timers/promises';
import type { SessionCore } from '../sessions/session-core.ts';
import { type CallRecord, loadCall, saveCall } from '../store/calls.ts';
import { isStoreFailure } from '../store/store.ts';
import type { Transaction } from '../store/transaction.ts';

/** Somebody else moved the call on first, so what was about to be saved no longer applies. */
export class Superseded extends Error {
  override name = 'Superseded';
}

/** The call could not be saved, so its end cannot be either. */
export const isSaveFailure = (error: unknown): boolean =>
  error instanceof Superseded || isStoreFailure(error);

export type Alongside = (tx: Transaction) => Promise<void>;

/** Long enough for a database to restart. */
const patienceMs = 30_000;
const retryMs = 200;

/**
 * Every change of a call goes through here. It lands only if the stored call is still at the revision that
 * `next` was made from, and so of racing answers, cancels and processes exactly one wins.
 */
export async function save(
  core: SessionCore,
  next: CallRecord,
  alongside?: Alongside,
  patient = false,
): Promise<CallRecord> {
  const saved = { ...next, revision: 1 + Math.floor(Math.random() * 2 ** 48) };
  const deadline = Date.now() + patienceMs;
  for (let doubt = false; ; doubt = true) {
    try {
      const landed = await core.store.commit(async (tx) => {
        // A commit whose reply was lost may have landed all the same.
        if (doubt && (await loadCall(tx, core.id, next.call.id))?.revision === saved.revision) return true;
        if (!(await saveCall(tx, saved, next.revision))) return false;
        await alongside?.(tx);
        return true;
      });
      if (landed) return saved;
      throw new Superseded();
    } catch (error) {
      if (!patient || !isStoreFailure(error) || core.runtime.closing || Date.now() > deadline) throw error;
      await delay(retryMs);
    }
  }
}

/** Reads a call and changes it, again from the start whenever somebody else gets there first. */
export async function revise<Value>(
  core: SessionCore,
  id: string,
  change: (record: CallRecord | undefined) => Promise<Value>,
): Promise<Value> {
  for (;;) {
    try {
      return await change(await loadCall(core.store, core.id, id));
    } catch (error) {
      if (!(error instanceof Superseded)) throw error;
    }
  }
}
