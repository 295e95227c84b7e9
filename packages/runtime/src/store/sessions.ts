import type { SessionInfo } from '@countersign/protocol';
import type { Reader } from './driver.ts';
import { saveValue } from './scopes.ts';
import type { Transaction } from './transaction.ts';

export interface SessionRecord {
  id: string;
  /** The user whose session it is. Rules that outlast a session reach only this user's other sessions. */
  owner: string;
  workspace: string;
  /** 1 if it chose its workspace, 0 if it took that of the runtime that made it. */
  namedWorkspace: number;
}

const select = 'SELECT id, owner, workspace, named_workspace AS "namedWorkspace" FROM sessions';
const sessionPrefix = 'session:';

export const sessionScope = (id: string): string => sessionPrefix + id;

export const sessionOfScope = (scope: string): string | undefined =>
  scope.startsWith(sessionPrefix) ? scope.slice(sessionPrefix.length) : undefined;

export async function loadSession(sql: Reader, id: string): Promise<SessionRecord | undefined> {
  return (await sql.all<SessionRecord>(`${select} WHERE id = ?`, id))[0];
}

/** Gives the session as stored, which is another process's if that one came first. */
export async function createSession(tx: Transaction, session: SessionRecord): Promise<SessionRecord> {
  const { id, owner, workspace, namedWorkspace } = session;
  const stored = await loadSession(tx, id);
  if (stored) return stored;
  const now = Date.now();
  await tx.run(
    'INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?)',
    id,
    owner,
    workspace,
    now,
    namedWorkspace,
    tx.head.audit_seq,
  );
  // Its event tells the lists of sessions, in every process.
  await saveValue(tx, 'state', sessionScope(id), 'createdAt', now);
  return session;
}

export type ListedSession = SessionInfo & { owner: string };

const maxListed = 1000;

/** The newest sessions of a runtime with this workspace: all, one user's, or one by its id. */
export async function listSessions(
  sql: Reader,
  workspace: string,
  only?: { owner: string } | { id: string },
): Promise<ListedSession[]> {
  const filter =
    only && ('id' in only ? { column: 'id', value: only.id } : { column: 'owner', value: only.owner });
  const rows = await sql.all<ListedSession>(
    `SELECT id, owner, workspace, created_at AS "createdAt",
       (SELECT value FROM state WHERE scope = '${sessionPrefix}' || sessions.id AND key = 'title') AS title,
       (SELECT count(*) FROM calls
         WHERE session_id = sessions.id AND holder IS NOT NULL AND status = 'waiting') AS waiting
     FROM sessions WHERE (named_workspace = 1 OR workspace = ?) ${filter ? `AND ${filter.column} = ?` : ''}
     ORDER BY created_at DESC LIMIT ${maxListed}`,
    workspace,
    ...(filter ? [filter.value] : []),
  );
  return rows.map((row) => ({ ...row, title: row.title ? String(JSON.parse(row.title)) : undefined }));
}

export async function sessionsWithOpenCalls(sql: Reader): Promise<SessionRecord[]> {
  return sql.all<SessionRecord>(
    `${select} WHERE id IN (SELECT session_id FROM calls WHERE holder IS NOT NULL)`,
  );
}
