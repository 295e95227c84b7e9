import type { Call, SessionEvent } from '@countersign/protocol';
import type { Parameter, Reader } from './driver.ts';
import type { StoredEvent, Transaction } from './transaction.ts';

type Unnumbered<Event> = Event extends { type: 'call' } ? never : Omit<Event, 'seq'>;

const callEventJson = (seq: number, view: string): string => `{"type":"call","seq":${seq},"call":${view}}`;

export async function appendEvent(
  tx: Transaction,
  scope: string,
  unnumbered: Unnumbered<SessionEvent>,
): Promise<void> {
  const json = JSON.stringify({ ...unnumbered, seq: ++tx.head.event_seq });
  // Just what another process would read, with nothing in it that its author could still change.
  const event: SessionEvent = JSON.parse(json);
  tx.events.push({ scope, event, json });
  await tx.run(
    'INSERT INTO events (seq, time, scope, event) VALUES (?, ?, ?, ?)',
    event.seq,
    Date.now(),
    scope,
    json,
  );
}

/** Stores only which call changed. Whoever reads the event later gets the call as it is then. */
export async function appendCallEvent(
  tx: Transaction,
  scope: string,
  call: Call,
  view: string,
): Promise<void> {
  const seq = ++tx.head.event_seq;
  tx.events.push({ scope, event: { type: 'call', seq, call }, json: callEventJson(seq, view) });
  const text = 'INSERT INTO events (seq, time, scope, session_id, call_id) VALUES (?, ?, ?, ?, ?)';
  await tx.run(text, seq, Date.now(), scope, call.sessionId, call.id);
}

async function select(sql: Reader, rest: string, ...parameters: Parameter[]): Promise<StoredEvent[]> {
  const rows = await sql.all<{ seq: number; scope: string; event: string | null; view: string }>(
    `SELECT seq, scope, event, view FROM events
     LEFT JOIN calls ON calls.id = call_id AND calls.session_id = events.session_id WHERE ${rest}`,
    ...parameters,
  );
  return rows.map(({ seq, scope, event, view }) => {
    const json = event ?? callEventJson(seq, view);
    return { scope, event: JSON.parse(json), json };
  });
}

export function eventsAfter(sql: Reader, seq: number, limit: number): Promise<StoredEvent[]> {
  return select(sql, 'seq > ? ORDER BY seq LIMIT ?', seq, limit);
}

/** The events of some scopes in a range of numbers, or nothing if the start of the range is no longer kept. */
export async function eventsBetween(
  sql: Reader,
  scopes: readonly string[],
  after: number,
  until: number,
): Promise<StoredEvent[] | undefined> {
  const inRange = `seq > ? AND seq <= ? AND scope IN (${scopes.map(() => '?')}) ORDER BY seq`;
  const events = await select(sql, inRange, after, until, ...scopes);
  const kept = after === until || (await sql.all('SELECT 1 FROM events WHERE seq = ?', after + 1)).length > 0;
  return kept ? events : undefined;
}
