import type { Call, History, Message } from '@countersign/protocol';
import type { Reader } from './driver.ts';
import { appendEvent } from './events.ts';
import { sessionScope } from './sessions.ts';
import type { Transaction } from './transaction.ts';

let lastPosition = 0;
// Keeps two processes from taking the same position within one millisecond.
const offset = Math.floor(Math.random() * 500);

/** Rises with the clock, in microseconds, and never repeats in one process. */
export function nextPosition(): number {
  lastPosition = Math.max(lastPosition + 1, Date.now() * 1000 + offset);
  return lastPosition;
}

export interface StoredMessage<Data = unknown> {
  message: Message;
  /** Whatever the agent keeps with the message. Clients never get it. */
  data?: Data;
  /** Only for the agent: clients get neither the message nor an event. */
  internal?: boolean;
}

export async function saveMessage(tx: Transaction, sessionId: string, stored: StoredMessage): Promise<void> {
  const { message, data, internal } = stored;
  await tx.run(
    `INSERT INTO messages (session_id, id, position, internal, message, data) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT (session_id, id) DO UPDATE SET
       position = excluded.position, internal = excluded.internal, message = excluded.message, data = excluded.data`,
    sessionId,
    message.id,
    message.position,
    internal ? 1 : 0,
    JSON.stringify(message),
    JSON.stringify(data) ?? null,
  );
  if (!internal) await appendEvent(tx, sessionScope(sessionId), { type: 'message', message });
}

export async function loadMessages<Data>(sql: Reader, sessionId: string): Promise<StoredMessage<Data>[]> {
  const rows = await sql.all<{ message: string; data: string | null; internal: number }>(
    'SELECT message, data, internal FROM messages WHERE session_id = ? AND hidden = 0 ORDER BY position',
    sessionId,
  );
  return rows.map((row) => ({
    message: JSON.parse(row.message),
    data: row.data === null ? undefined : JSON.parse(row.data),
    internal: row.internal === 1,
  }));
}

export async function loadHistory(
  sql: Reader,
  sessionId: string,
  { before = Number.MAX_SAFE_INTEGER, limit = 50 }: { before?: number; limit?: number } = {},
): Promise<History> {
  const newest = async (select: string) =>
    sql.all<{ position: number; json: string }>(
      `${select} session_id = ? AND position < ? AND hidden = 0 ORDER BY position DESC LIMIT ?`,
      sessionId,
      before,
      limit + 1,
    );
  const calls = await newest('SELECT position, view AS json FROM calls WHERE');
  const messages = await newest('SELECT position, message AS json FROM messages WHERE internal = 0 AND');
  const positions = [...calls, ...messages].map((row) => row.position).sort((a, b) => b - a);
  const earlier = positions.length > limit ? positions[limit - 1] : undefined;
  const page = <Item>(rows: typeof calls): Item[] =>
    rows
      .filter((row) => row.position >= (earlier ?? 0))
      .map((row) => JSON.parse(row.json))
      .reverse();
  return { calls: page<Call>(calls), messages: page<Message>(messages), earlier };
}

/**
 * Hides the calls and messages between two positions, both included, or shows them again. Each is counted, so
 * that undoing one rewind does not bring back what an earlier one hid.
 */
export async function setHidden(
  tx: Transaction,
  sessionId: string,
  range: { from: number; to: number; hidden: boolean },
): Promise<void> {
  const change = range.hidden ? 'hidden + 1 WHERE' : 'hidden - 1 WHERE hidden > 0 AND';
  for (const table of ['calls', 'messages']) {
    const text = `UPDATE ${table} SET hidden = ${change} session_id = ? AND position BETWEEN ? AND ?`;
    await tx.run(text, sessionId, range.from, range.to);
  }
  await appendEvent(tx, sessionScope(sessionId), { type: 'rewound', ...range });
}
