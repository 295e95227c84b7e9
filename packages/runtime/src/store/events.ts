import type { SessionEvent } from '@countersign/protocol';
import type { Reader } from './driver.ts';
import type { StoredEvent, Transaction } from './transaction.ts';

type Unnumbered<Event> = Event extends unknown ? Omit<Event, 'seq'> : never;

/** `json` spares a second serialisation where the caller already has the event's text, without its number. */
export async function appendEvent(
  tx: Transaction,
  scope: string,
  unnumbered: Unnumbered<SessionEvent>,
  unnumberedJson = JSON.stringify(unnumbered),
): Promise<void> {
  const seq = ++tx.head.event_seq;
  const json = `{"seq":${seq},${unnumberedJson.slice(1)}`;
  tx.events.push({ scope, event: { seq, ...unnumbered }, json });
  await tx.run('INSERT INTO events VALUES (?, ?, ?, ?)', seq, Date.now(), scope, json);
}

const revive = ({ scope, event }: { scope: string; event: string }): StoredEvent => ({
  scope,
  event: JSON.parse(event),
  json: event,
});

export async function eventsAfter(sql: Reader, seq: number, limit: number): Promise<StoredEvent[]> {
  const text = 'SELECT scope, event FROM events WHERE seq > ? ORDER BY seq LIMIT ?';
  return (await sql.all<{ scope: string; event: string }>(text, seq, limit)).map(revive);
}

/** The events of some scopes in a range of numbers, or nothing if the start of the range is no longer kept. */
export async function eventsBetween(
  sql: Reader,
  scopes: readonly string[],
  after: number,
  until: number,
): Promise<StoredEvent[] | undefined> {
  const text = `SELECT scope, event FROM events
    WHERE seq > ? AND seq <= ? AND scope IN (${scopes.map(() => '?')}) ORDER BY seq`;
  const rows = await sql.all<{ scope: string; event: string }>(text, after, until, ...scopes);
  const kept = after === until || (await sql.all('SELECT 1 FROM events WHERE seq = ?', after + 1)).length > 0;
  return kept ? rows.map(revive) : undefined;
}
