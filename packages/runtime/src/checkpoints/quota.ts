import type { SessionCore } from '../sessions/session-core.ts';
import type { Sql } from '../store/driver.ts';
import { dropUnusedContents } from '../store/retention.ts';

/** The bytes that each session may have stored since its use was last measured. */
const unmeasured = new WeakMap<SessionCore, number>();
const measuresPerQuota = 16;

/** Forgets the checkpoints and entries before a time: those of one session, or of all. */
export async function forgetBefore(sql: Sql, time: number, sessionId?: string): Promise<void> {
  const [ofSession, parameters] = sessionId === undefined ? ['', []] : ['AND session_id = ?', [sessionId]];
  for (const table of ['checkpoints', 'journal']) {
    await sql.run(`DELETE FROM ${table} WHERE position < ? ${ofSession}`, time * 1000, ...parameters);
  }
}

/** Counts bytes against the session's quota. Now and then, and first of all, it drops the oldest that are over. */
export function spend(core: SessionCore, bytes: number): void {
  const quota = core.runtime.checkpoints.maxBytes;
  const total = (unmeasured.get(core) ?? quota) + bytes;
  const due = total >= quota / measuresPerQuota;
  unmeasured.set(core, due ? 0 : total);
  if (due) void core.runtime.inBackground('Keeping to the checkpoint quota', () => trim(core, quota));
}

async function trim({ store, id }: SessionCore, quota: number): Promise<void> {
  const [over] = await store.all<{ time: number }>(
    `SELECT time FROM (
       SELECT time, sum(length(bytes)) OVER (ORDER BY time DESC) AS used
       FROM content_uses JOIN contents USING (hash) WHERE session_id = ?) AS uses
     WHERE used > ? ORDER BY time DESC LIMIT 1`,
    id,
    quota,
  );
  if (!over) return;
  // The card of a call that still waits needs its contents.
  const [open] = await store.all<{ position: number }>(
    "SELECT position FROM calls WHERE session_id = ? AND holder IS NOT NULL AND status = 'waiting' ORDER BY position LIMIT 1",
    id,
  );
  const horizon = Math.min(over.time + 1, Math.floor((open?.position ?? Number.POSITIVE_INFINITY) / 1000));
  await store.commit(async (tx) => {
    await forgetBefore(tx, horizon, id);
    await tx.run('DELETE FROM content_uses WHERE session_id = ? AND time < ?', id, horizon);
  });
  await dropUnusedContents(store);
}
