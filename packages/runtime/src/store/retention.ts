import type { Settings } from '../options.ts';
import type { Parameter } from './driver.ts';
import type { Store } from './store.ts';

/** Rows that one transaction removes, so that calls go on in between. */
const step = 500;

async function inSteps(store: Store, sql: string, ...parameters: Parameter[]): Promise<void> {
  while ((await store.commit(async (tx) => tx.run(sql, ...parameters))) > 0);
}

export async function dropUnusedContents(store: Store): Promise<void> {
  await inSteps(
    store,
    `DELETE FROM contents WHERE hash IN (
         SELECT hash FROM contents WHERE hash NOT IN (SELECT hash FROM content_uses)
           AND hash NOT IN (SELECT base FROM contents WHERE base IS NOT NULL) LIMIT ${step / 10})`,
  );
}

/** Removes what has passed its time. Audit rows, receipts and whatever an open call needs are never removed. */
export async function applyRetention(store: Store, retention: Settings['retention']): Promise<void> {
  const ago = (ms: number): number => Date.now() - ms;

  await inSteps(
    store,
    `DELETE FROM events WHERE seq < (SELECT min(seq) FROM events) + ${step} AND time < ?`,
    ago(retention.eventsMs),
  );
  if (retention.outputsMs) {
    await inSteps(
      store,
      `DELETE FROM inputs WHERE (session_id, call_id) IN (
         SELECT session_id, call_id FROM inputs WHERE position < ? AND (session_id, call_id) NOT IN (
           SELECT session_id, id FROM calls WHERE holder IS NOT NULL) LIMIT ${step / 10})`,
      ago(retention.outputsMs) * 1000,
    );
    await inSteps(
      store,
      `UPDATE calls SET whole = NULL WHERE (session_id, id) IN (
         SELECT session_id, id FROM calls WHERE whole IS NOT NULL AND holder IS NULL AND position < ? LIMIT ${step})`,
      ago(retention.outputsMs) * 1000,
    );
  }
  if (retention.checkpointsMs) {
    await inSteps(
      store,
      `DELETE FROM content_uses WHERE (hash, session_id) IN (
         SELECT hash, session_id FROM content_uses WHERE time < ?
           AND session_id NOT IN (SELECT session_id FROM calls WHERE holder IS NOT NULL) LIMIT ${step})`,
      ago(retention.checkpointsMs),
    );
    await dropUnusedContents(store);
  }
}
