import type { ListedRule } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import { copyJson } from '../json.ts';
import type { Reader } from './driver.ts';
import { appendEvent } from './events.ts';
import type { Transaction } from './transaction.ts';

export async function loadRules(sql: Reader, scope: string): Promise<ListedRule[]> {
  const rows = await sql.all<{ rule: string }>('SELECT rule FROM rules WHERE scope = ?', scope);
  return rows.map((row) => JSON.parse(row.rule));
}

/** Gives what really changed: adding a rule twice, or removing one that is gone, does nothing. */
export async function saveRules(
  tx: Transaction,
  scope: string,
  change: { add?: ListedRule[]; remove?: ListedRule[] },
): Promise<{ added: ListedRule[]; removed: ListedRule[] }> {
  const added: ListedRule[] = [];
  const removed: ListedRule[] = [];
  for (const rule of change.add ?? []) {
    const text = 'INSERT INTO rules VALUES (?, ?, ?) ON CONFLICT DO NOTHING';
    if (await tx.run(text, scope, rule.id, JSON.stringify(rule))) added.push(rule);
  }
  for (const rule of change.remove ?? []) {
    if (await tx.run('DELETE FROM rules WHERE scope = ? AND id = ?', scope, rule.id)) removed.push(rule);
  }
  if (added.length + removed.length > 0) {
    await appendEvent(tx, scope, { type: 'rules', added, removed: removed.map((rule) => rule.id) });
  }
  return { added, removed };
}

/** State is small, kept in memory and shown to clients. Notes are private and read on demand. */
type Table = 'state' | 'notes';

export async function loadValues(
  sql: Reader,
  table: Table,
  scope: string,
  prefix = '',
): Promise<[string, unknown][]> {
  const text = `SELECT key, value FROM ${table} WHERE scope = ? AND substr(key, 1, length(?)) = ? ORDER BY key`;
  const rows = await sql.all<{ key: string; value: string }>(text, scope, prefix, prefix);
  return rows.map((row) => [row.key, JSON.parse(row.value)]);
}

export async function loadNote<Value>(sql: Reader, scope: string, key: string): Promise<Value | undefined> {
  const [row] = await sql.all<{ value: string }>(
    'SELECT value FROM notes WHERE scope = ? AND key = ?',
    scope,
    key,
  );
  return row && JSON.parse(row.value);
}

/** A private copy of a value that can be stored. Found only in a commit, a fault would take the commit down. */
export function checkValue(key: string, value: unknown): unknown {
  if (typeof key !== 'string' || key.includes('\0'))
    throw new CountersignError('invalid-input', 'A key must be text with no NUL in it.');
  return copyJson(value, `The value of ${key}`);
}

/** Null or undefined removes the key. */
export async function saveValue(
  tx: Transaction,
  table: Table,
  scope: string,
  key: string,
  value: unknown,
): Promise<void> {
  const upsert = `INSERT INTO ${table} VALUES (?, ?, ?)
    ON CONFLICT (scope, key) DO UPDATE SET value = excluded.value WHERE ${table}.value <> excluded.value`;
  const changed =
    value === undefined || value === null
      ? await tx.run(`DELETE FROM ${table} WHERE scope = ? AND key = ?`, scope, key)
      : await tx.run(upsert, scope, key, JSON.stringify(value));
  if (changed && table === 'state')
    await appendEvent(tx, scope, { type: 'state', key, value: value ?? null });
}
