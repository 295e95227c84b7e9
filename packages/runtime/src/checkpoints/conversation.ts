import type { RewindPreview } from '@countersign/protocol';
import type { SessionCore } from '../sessions/session-core.ts';
import { nextPosition } from '../store/timeline.ts';
import type { HiddenRange, JournalRow } from './journal.ts';

/** What to hide and show so that the conversation is as it was at a position: later rewinds are taken back too. */
export function rangesFor(position: number, later: JournalRow[]): HiddenRange[] {
  const reaching = later.flatMap((entry) => entry.ranges ?? []).filter(({ from }) => from < position);
  const reversals = Map.groupBy(reaching, ({ from, to }) => `${from}-${to}`)
    .values()
    .flatMap((same) => {
      const net = same.reduce((sum, { hidden }) => sum + (hidden ? 1 : -1), 0);
      return same.slice(0, Math.abs(net)).map((range) => ({ ...range, hidden: net < 0 }));
    });
  return [{ from: position, to: nextPosition(), hidden: true }, ...reversals];
}

export async function countAfter(
  { store, id }: SessionCore,
  position: number,
): Promise<RewindPreview['conversation']> {
  const count = async (from: string): Promise<number> => {
    const text = `SELECT count(*) AS amount FROM ${from} session_id = ? AND position > ? AND hidden = 0`;
    return Number((await store.all<{ amount: number }>(text, id, position))[0]?.amount);
  };
  return { messages: await count('messages WHERE internal = 0 AND'), calls: await count('calls WHERE') };
}
