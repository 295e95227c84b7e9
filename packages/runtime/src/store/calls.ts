import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Answer, Call } from '@countersign/protocol';
import type { TrialRun } from '../tools/tool.ts';
import type { StoredChange } from './contents.ts';
import type { Reader } from './driver.ts';
import { appendCallEvent } from './events.ts';
import { sessionScope } from './sessions.ts';
import type { Transaction } from './transaction.ts';

/** What the runtime keeps about a call and shows to no client. */
export interface Ledger {
  /** Of the tool's name and the input as submitted. A repeat of the call must have the same. */
  requestHash: string;
  /** Of the input as it is now, whatever the order of its keys. */
  inputHash: string;
  inputBytes: number;
  version?: string;
  idempotencyKey?: string;
  /** How many questions it has asked. */
  questions?: number;
  /** The yes that it has, the digest that the yes is for, and the ids of the people who gave it. */
  answer?: Pick<Answer, 'digest' | 'hunks' | 'input' | 'trial'> & { signedBy: string[] };
  trial?: Pick<TrialRun, 'output' | 'exitCode' | 'folders'> & { changes: StoredChange[] };
  /** What a person changed before it ran, in words for the agent. */
  amendments?: { input?: string; hunks?: string };
  startedAt?: number;
  /** The files that it set out to write. */
  changes?: StoredChange[];
}

export interface CallRecord {
  call: Call;
  ledger: Ledger;
  /** The process that carries the call. Null once it has ended. */
  holder: string | null;
  /** Changes with every save, so that of two saves from one revision only the first lands. 0: not stored. */
  revision: number;
}

/** Events and history carry at most this much of an input or a result. */
const maxViewChars = 4000;
const openPage = 200;

const isLarge = (value: unknown): boolean => (JSON.stringify(value)?.length ?? 0) > maxViewChars;

/** The few numbers and flags of large data, such as an exit code, which a closed card shows. */
function figuresOf(data: unknown): unknown {
  if (typeof data !== 'object' || data === null || Array.isArray(data)) return undefined;
  const figures = Object.entries(data).filter(
    ([, value]) => value === null || ['number', 'boolean'].includes(typeof value),
  );
  return isLarge(figures) ? undefined : Object.fromEntries(figures);
}

/** A call as clients first get it, with a large result cut short. */
function viewOf(call: Call): Call {
  const { result } = call;
  if (!result || !(result.text.length > maxViewChars || result.images || isLarge(result.data))) return call;
  const cut = { ...result, text: result.text.slice(0, 200), data: figuresOf(result.data), images: undefined };
  return { ...call, partial: true, result: cut };
}

/** A large input has a row of its own, so that it is written once however often its call changes. */
async function saveInput(tx: Transaction, { call, ledger }: CallRecord): Promise<void> {
  const key = [call.sessionId, call.id];
  const ofCall = 'FROM inputs WHERE session_id = ? AND call_id = ?';
  if ((await tx.all(`SELECT 1 ${ofCall} AND hash = ?`, ...key, ledger.inputHash)).length > 0) return;
  await tx.run(`DELETE ${ofCall}`, ...key);
  const json = JSON.stringify(call.input);
  await tx.run('INSERT INTO inputs VALUES (?, ?, ?, ?, ?)', ...key, call.position, ledger.inputHash, json);
}

/** Says whether it landed. It does not if the stored call is no longer at `fromRevision`. */
export async function saveCall(tx: Transaction, record: CallRecord, fromRevision: number): Promise<boolean> {
  const { ledger, holder, revision } = record;
  const largeInput = ledger.inputBytes > maxViewChars;
  const call = largeInput ? { ...record.call, input: undefined, partial: true } : record.call;
  const view = viewOf(call);
  const viewJson = JSON.stringify(view);
  const values = [
    call.status,
    revision,
    holder,
    call.approval?.expiresAt ?? null,
    JSON.stringify(ledger),
    viewJson,
    view === call ? null : JSON.stringify(call),
    call.sessionId,
    call.id,
  ];
  const landed =
    fromRevision === 0
      ? await tx.run(
          `INSERT INTO calls
             (status, revision, holder, expires_at, ledger, view, whole, session_id, id, position, idempotency_key)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
          ...values,
          call.position,
          ledger.idempotencyKey ?? null,
        )
      : await tx.run(
          `UPDATE calls SET status = ?, revision = ?, holder = ?, expires_at = ?, ledger = ?, view = ?, whole = ?
           WHERE session_id = ? AND id = ? AND revision = ?`,
          ...values,
          fromRevision,
        );
  if (!landed) return false;
  // Retention may have taken the input of an ended call.
  if (largeInput && !record.call.partial) await saveInput(tx, record);
  await appendCallEvent(tx, sessionScope(call.sessionId), view, viewJson);
  return true;
}

interface Row {
  revision: number;
  holder: string | null;
  ledger: string;
  call: string;
  input: string | null;
}

const select = `SELECT revision, holder, ledger, coalesce(whole, view) AS call,
    (SELECT input FROM inputs WHERE inputs.session_id = calls.session_id AND call_id = id) AS input
  FROM calls WHERE session_id = ?`;

function revive({ revision, holder, ...row }: Row): CallRecord {
  const call: Call = JSON.parse(row.call);
  // An input that was edited down to a small one leaves its row behind.
  if (row.input !== null && !('input' in call))
    Object.assign(call, { input: JSON.parse(row.input), partial: undefined });
  return {
    revision,
    holder,
    ledger: JSON.parse(row.ledger),
    call,
  };
}

export async function loadCall(sql: Reader, sessionId: string, id: string): Promise<CallRecord | undefined> {
  return (await sql.all<Row>(`${select} AND id = ?`, sessionId, id)).map(revive)[0];
}

export async function loadCallByKey(
  sql: Reader,
  sessionId: string,
  key: string,
): Promise<CallRecord | undefined> {
  return (await sql.all<Row>(`${select} AND idempotency_key = ?`, sessionId, key)).map(revive)[0];
}

/** The calls that have not ended, oldest first, as clients get them. Other work goes on between pages. */
export async function openCalls(sql: Reader, sessionId: string): Promise<Call[]> {
  const calls: Call[] = [];
  for (;;) {
    const rows = await sql.all<{ view: string }>(
      `SELECT view FROM calls WHERE session_id = ? AND holder IS NOT NULL AND position > ?
       ORDER BY position LIMIT ${openPage}`,
      sessionId,
      calls.at(-1)?.position ?? 0,
    );
    for (const row of rows) calls.push(JSON.parse(row.view));
    if (rows.length < openPage) return calls;
    await nextTurn();
  }
}

export async function waitingCallIds(sql: Reader, sessionId: string): Promise<string[]> {
  const text = "SELECT id FROM calls WHERE session_id = ? AND holder IS NOT NULL AND status = 'waiting'";
  return (await sql.all<{ id: string }>(text, sessionId)).map(({ id }) => id);
}

export interface CallKey {
  sessionId: string;
  id: string;
}

const selectKey = 'SELECT session_id AS "sessionId", id';

export async function callsUnderWay(sql: Reader): Promise<(CallKey & { holder: string })[]> {
  return sql.all(`${selectKey}, holder FROM calls WHERE holder IS NOT NULL AND status <> 'waiting'`);
}

export async function expiredCalls(sql: Reader): Promise<CallKey[]> {
  return sql.all(`${selectKey} FROM calls WHERE expires_at <= ?`, Date.now());
}
