import { CountersignError } from '../countersign-error.ts';
import type { Driver } from './driver.ts';

/** Numbered by position. One that has been released is never edited: add another. */
const migrations: ((types: Driver['types']) => string)[] = [
  ({ integer, bytes }) => `
    CREATE TABLE head (event_seq ${integer} NOT NULL, audit_seq ${integer} NOT NULL, audit_hash TEXT NOT NULL);
    INSERT INTO head VALUES (0, 0, '');

    CREATE TABLE sessions (
      id TEXT PRIMARY KEY, owner TEXT NOT NULL, workspace TEXT NOT NULL, created_at ${integer} NOT NULL,
      named_workspace ${integer} NOT NULL, audit_seq ${integer} NOT NULL);
    CREATE INDEX sessions_by_owner ON sessions (owner, created_at);

    CREATE TABLE calls (
      session_id TEXT NOT NULL, id TEXT NOT NULL, position ${integer} NOT NULL, idempotency_key TEXT,
      status TEXT NOT NULL, revision ${integer} NOT NULL, holder TEXT, expires_at ${integer},
      hidden ${integer} NOT NULL DEFAULT 0, ledger TEXT NOT NULL, view TEXT NOT NULL, whole TEXT,
      PRIMARY KEY (id, session_id));
    CREATE INDEX calls_in_order ON calls (session_id, hidden, position);
    CREATE INDEX calls_open ON calls (session_id, position, status) WHERE holder IS NOT NULL;
    CREATE INDEX calls_under_way ON calls (holder) WHERE holder IS NOT NULL AND status <> 'waiting';
    CREATE INDEX calls_expiring ON calls (expires_at) WHERE expires_at IS NOT NULL;
    CREATE UNIQUE INDEX calls_by_key ON calls (session_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
    CREATE TABLE inputs (
      session_id TEXT NOT NULL, call_id TEXT NOT NULL, position ${integer} NOT NULL, hash TEXT NOT NULL,
      input TEXT NOT NULL, PRIMARY KEY (session_id, call_id));

    CREATE TABLE messages (
      session_id TEXT NOT NULL, id TEXT NOT NULL, position ${integer} NOT NULL, internal ${integer} NOT NULL,
      hidden ${integer} NOT NULL DEFAULT 0, message TEXT NOT NULL, data TEXT, PRIMARY KEY (session_id, id));
    CREATE INDEX messages_in_order ON messages (session_id, position);

    CREATE TABLE rules (scope TEXT NOT NULL, id TEXT NOT NULL, rule TEXT NOT NULL, PRIMARY KEY (scope, id));
    CREATE TABLE state (scope TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (scope, key));
    CREATE TABLE notes (scope TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (scope, key));
    CREATE TABLE events (
      seq ${integer} PRIMARY KEY, time ${integer} NOT NULL, scope TEXT NOT NULL, event TEXT, session_id TEXT,
      call_id TEXT);

    CREATE TABLE audit (
      seq ${integer} PRIMARY KEY, time ${integer} NOT NULL, kind TEXT NOT NULL, session_id TEXT NOT NULL,
      owner TEXT NOT NULL, workspace TEXT NOT NULL, call_id TEXT, tool TEXT, summary TEXT NOT NULL, digest TEXT,
      verdict TEXT, would_have_been TEXT, actor TEXT, rule TEXT, reason TEXT, outcome TEXT, hash TEXT NOT NULL);
    CREATE INDEX audit_by_owner ON audit (owner, seq);

    CREATE TABLE contents (
      hash TEXT PRIMARY KEY, base TEXT, depth ${integer} NOT NULL, same_start ${integer} NOT NULL,
      same_end ${integer} NOT NULL, bytes ${bytes} NOT NULL);
    CREATE TABLE content_uses (
      hash TEXT NOT NULL, session_id TEXT NOT NULL, time ${integer} NOT NULL, PRIMARY KEY (hash, session_id));

    CREATE TABLE checkpoints (
      session_id TEXT NOT NULL, id TEXT NOT NULL, position ${integer} NOT NULL, checkpoint TEXT NOT NULL,
      PRIMARY KEY (session_id, id));
    CREATE INDEX checkpoints_in_order ON checkpoints (session_id, position);
    CREATE TABLE journal (
      session_id TEXT NOT NULL, position ${integer} NOT NULL, call_id TEXT, entry TEXT NOT NULL,
      PRIMARY KEY (session_id, position));
    CREATE INDEX journal_by_call ON journal (session_id, call_id);

    CREATE TABLE leases (holder TEXT PRIMARY KEY, machine TEXT NOT NULL, pid ${integer} NOT NULL, until ${integer} NOT NULL)`,
];

export function migrate(driver: Driver): Promise<void> {
  return driver.transaction(async (sql) => {
    await sql.run('CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY)');
    const applied = (await sql.all('SELECT number FROM migrations')).length;
    if (applied > migrations.length) {
      throw new CountersignError(
        'store-too-new',
        `The store has format ${applied}, and this Countersign reads up to ${migrations.length}. Upgrade Countersign.`,
      );
    }
    for (const [index, migration] of migrations.entries()) {
      if (index < applied) continue;
      for (const statement of migration(driver.types).split(';')) await sql.run(statement);
      await sql.run('INSERT INTO migrations VALUES (?)', index + 1);
    }
  });
}
