import type { Call, RewindPreview } from '@countersign/protocol';
import type { SessionCore } from '../sessions/session-core.ts';
import { loadCall } from '../store/calls.ts';
import type { JournalRow } from './journal.ts';
import { namedFolders, type Observer } from './observer.ts';
import type { Reach } from './rewind.ts';

const namedCalls = 50;

/** What may have changed without an entry in the journal. */
export async function coverageGaps(
  { store, id }: SessionCore,
  observer: Observer,
  reach: Reach,
  entries: JournalRow[],
): Promise<RewindPreview['notCovered']> {
  const folders = new Set([...observer.ignoredFolders, ...entries.flatMap((entry) => entry.ignored ?? [])]);
  const suspects = await store.all<{ id: string }>(
    `SELECT id FROM calls WHERE session_id = ? AND position > ? AND id = coalesce(?, id)
       AND (status = 'unknown' OR (status = 'done' AND view LIKE '%"background":true%')) LIMIT ${namedCalls}`,
    id,
    reach.after,
    reach.callId ?? null,
  );
  const lost = new Set(entries.flatMap((entry) => (entry.lost && entry.callId) || []).slice(0, namedCalls));
  const calls: RewindPreview['notCovered']['calls'] = [];
  for (const callId of new Set([...lost, ...suspects.map((row) => row.id)])) {
    const call = (await loadCall(store, id, callId))?.call;
    if (call && (lost.has(callId) || outlivesItsRecord(call)))
      calls.push({ id: callId, summary: call.summary ?? call.tool });
  }
  return { folders: [...folders].sort().slice(0, namedFolders), calls };
}

function outlivesItsRecord({ status, preview }: Call): boolean {
  return preview?.kind === 'command' && (status === 'unknown' || preview.background === true);
}
