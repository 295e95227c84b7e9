import { setImmediate as nextTurn } from 'node:timers/promises';
import type { AuditFilter, AuditPage, AuditRow } from '@countersign/protocol';
import { sha256 } from '../sha256.ts';
import type { Parameter, Reader } from './driver.ts';
import { readHead } from './store.ts';
import type { Transaction } from './transaction.ts';

export type AuditEntry = Omit<AuditRow, 'seq' | 'time' | 'hash'>;

/** The column of each field, in the order in which they are hashed. */
export const auditColumns = {
  seq: 'seq',
  time: 'time',
  kind: 'kind',
  sessionId: 'session_id',
  owner: 'owner',
  workspace: 'workspace',
  callId: 'call_id',
  tool: 'tool',
  summary: 'summary',
  digest: 'digest',
  verdict: 'verdict',
  wouldHaveBeen: 'would_have_been',
  by: 'actor',
  rule: 'rule',
  reason: 'reason',
  outcome: 'outcome',
} as const satisfies Record<Exclude<keyof AuditRow, 'hash'>, string>;

type Field = keyof typeof auditColumns;
type Row = Record<Field, Parameter> & { seq: number; hash: string };

const fields = Object.keys(auditColumns) as Field[];
const insert = `INSERT INTO audit (${Object.values(auditColumns)}, hash) VALUES (${fields.map(() => '?')}, ?)`;
const select = `SELECT ${fields.map((field) => `${auditColumns[field]} AS "${field}"`)}, hash FROM audit`;

const chain = (previous: string, values: Parameter[]): string => sha256(previous + JSON.stringify(values));

/** A database would alter or refuse NUL and half a character, and the row would no longer match its hash. */
const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\u2400');

export async function appendAudit(tx: Transaction, entry: AuditEntry): Promise<void> {
  const row = { ...entry, seq: ++tx.head.audit_seq, time: Date.now(), rule: JSON.stringify(entry.rule) };
  const values = fields.map((field) => {
    const value = row[field];
    return typeof value === 'string' ? storable(value) : (value ?? null);
  });
  tx.head.audit_hash = chain(tx.head.audit_hash, values);
  await tx.run(insert, ...values, tx.head.audit_hash);
}

const conditions: Record<Exclude<keyof AuditFilter, 'limit' | 'before'>, string> = {
  sessionId: 'session_id = ?',
  owner: 'owner = ?',
  workspace: 'workspace = ?',
  kind: 'kind = ?',
  tool: 'tool = ?',
  verdict: 'verdict = ?',
  by: 'actor = ?',
  text: "replace(lower(summary), lower(?), '') <> lower(summary)",
  since: 'time >= ?',
  until: 'time <= ?',
};

function revive(row: Row): AuditRow {
  const present = Object.entries(row).filter(([, value]) => value !== null);
  return {
    ...Object.fromEntries(present),
    ...(row.rule && { rule: JSON.parse(String(row.rule)) }),
  } as AuditRow;
}

/** How many rows one query may look through, so that a filter that matches few of them blocks nothing. */
const stretch = 10_000;

/** The SQL that follows `WHERE`, and its parameters. */
function where(filter: AuditFilter): [string, ...Parameter[]] {
  const given = (Object.keys(conditions) as (keyof typeof conditions)[]).filter(
    (key) => (filter[key] ?? '') !== '',
  );
  const values = given.map((key) => filter[key] ?? '');
  return [
    [...given.map((key) => conditions[key]), 'seq < ? AND seq > ? ORDER BY seq DESC'].join(' AND '),
    ...values.map((value) => (typeof value === 'string' ? storable(value) : value)),
  ];
}

/** Newest first. */
export async function listAudit(sql: Reader, filter: AuditFilter): Promise<AuditPage> {
  const { sessionId, limit = 100 } = filter;
  // A session's rows are among its owner's, after the last one that there was when it began.
  const [session] = sessionId
    ? await sql.all<{ owner: string; audit_seq: number }>(
        'SELECT owner, audit_seq FROM sessions WHERE id = ?',
        storable(sessionId),
      )
    : [];
  const owner = filter.owner ?? session?.owner;
  const start = session?.audit_seq ?? 0;
  const [inIndex, ...indexValues] = where({ owner });
  const [matching, ...values] = where({ ...filter, owner });
  const found: Row[] = [];
  for (let before = filter.before ?? Number.MAX_SAFE_INTEGER; ; await nextTurn()) {
    const edgeQuery = `SELECT seq FROM audit WHERE ${inIndex} LIMIT 1 OFFSET ${stretch}`;
    const [edge] = await sql.all<{ seq: number }>(edgeQuery, ...indexValues, before, start);
    const wanted = limit + 1 - found.length;
    found.push(
      ...(await sql.all<Row>(
        `${select} WHERE ${matching} LIMIT ?`,
        ...values,
        before,
        edge?.seq ?? start,
        wanted,
      )),
    );
    if (!edge || found.length > limit) break;
    before = edge.seq + 1;
  }
  const rows = found.slice(0, limit).map(revive);
  return { rows, next: found.length > limit ? rows.at(-1)?.seq : undefined };
}

export type AuditCheck =
  /** `hash` vouches for every row. Keep it elsewhere to detect a chain that was rewritten whole. */
  { intact: true; rows: number; hash: string } | { intact: false; seq: number; problem: string };

export async function verifyAudit(sql: Reader): Promise<AuditCheck> {
  const head = await readHead(sql);
  const broken = (seq: number, what: string): AuditCheck => ({
    intact: false,
    seq,
    problem: `Row ${seq} ${what}.`,
  });
  let seq = 0;
  let hash = '';
  for (let rows: Row[] | undefined; !rows || rows.length > 0; await nextTurn()) {
    rows = await sql.all<Row>(`${select} WHERE seq > ? ORDER BY seq LIMIT 1000`, seq);
    for (const row of rows) {
      if (row.seq !== ++seq) return broken(seq, 'was removed');
      hash = chain(
        hash,
        fields.map((field) => row[field]),
      );
      if (row.hash !== hash || (seq === head.audit_seq && hash !== head.audit_hash))
        return broken(seq, 'was altered');
    }
  }
  if (seq < head.audit_seq) return broken(seq + 1, 'was removed');
  // Rows may be added while this runs, but only by a writer that also moves the head.
  const { audit_seq: last } = await readHead(sql);
  return seq > last ? broken(last + 1, 'was not written by the runtime') : { intact: true, rows: seq, hash };
}
