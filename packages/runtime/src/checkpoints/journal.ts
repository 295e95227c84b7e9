import { setImmediate } from 'node:timers/promises';
import type { Call, Checkpoint, KeptFile } from '@countersign/protocol';
import type { SessionCore } from '../sessions/session-core.ts';
import { commitBytes, saveContents, saveLargeContents } from '../store/contents.ts';
import type { Reader, Sql } from '../store/driver.ts';
import { nextPosition } from '../store/timeline.ts';
import type { FileChange, FileState } from '../workspace/file-change.ts';
import { ancestors } from '../workspace/paths.ts';
import { statOf } from '../workspace/read-state.ts';

export type PathState = Omit<FileState, 'bytes'>;

export const folderState = (mode?: number): PathState => ({ hash: 'folder', mode });
export const isFolder = (state: PathState | null | undefined): boolean => state?.hash === 'folder';

/** What became of one real path. Null means that nothing is there. */
export interface PathChange {
  path: string;
  before: PathState | null;
  after: PathState | null;
  /** It changed, and cannot be put back. */
  uncovered?: KeptFile['reason'];
}

export interface HiddenRange {
  from: number;
  to: number;
  hidden: boolean;
}

/** One thing that the agent, or a rewind, did. A checkpoint is only a position among these. */
export interface Entry {
  changes?: PathChange[];
  /** The folders that were not looked into. */
  ignored?: string[];
  /** The workspace could not be followed during the call. */
  lost?: boolean;
  /** What a rewind did to the conversation. */
  ranges?: HiddenRange[];
  /** What the cards of calls said before a rewind. */
  marks?: Record<string, Call['undo']>;
}

export interface JournalRow extends Entry {
  callId: string | null;
  /** Its changes did reach the disk. Of any other entry, a kill may have left just the record. */
  landed: boolean;
}

const pageSize = 200;
const sliceFiles = 200;

export async function appendEntry(
  sql: Sql,
  sessionId: string,
  callId: string | null,
  entry: Entry,
): Promise<number> {
  const position = nextPosition();
  await sql.run(
    'INSERT INTO journal VALUES (?, ?, ?, ?)',
    sessionId,
    position,
    callId,
    JSON.stringify(entry),
  );
  return position;
}

export async function removeEntry(sql: Sql, sessionId: string, position: number): Promise<void> {
  await sql.run('DELETE FROM journal WHERE session_id = ? AND position = ?', sessionId, position);
}

/** Oldest first: those after a position, or those of one call. */
export async function loadEntries(
  sql: Reader,
  sessionId: string,
  after: number,
  callId?: string,
): Promise<JournalRow[]> {
  const entries: JournalRow[] = [];
  const [ofCall, parameters] = callId === undefined ? ['', []] : ['AND call_id = ?', [callId]];
  for (let last = after; ; await setImmediate()) {
    const rows = await sql.all<{
      position: number;
      call_id: string | null;
      entry: string;
      status: string | null;
    }>(
      `SELECT position, call_id, entry,
         (SELECT status FROM calls WHERE id = call_id AND session_id = journal.session_id) AS status
       FROM journal WHERE session_id = ? AND position > ? ${ofCall} ORDER BY position LIMIT ${pageSize}`,
      sessionId,
      last,
      ...parameters,
    );
    for (const row of rows)
      entries.push({ ...JSON.parse(row.entry), callId: row.call_id, landed: row.status === 'done' });
    if (rows.length < pageSize) return entries;
    last = rows.at(-1)?.position ?? last;
  }
}

export async function saveCheckpoint(sql: Sql, sessionId: string, checkpoint: Checkpoint): Promise<void> {
  const { id, position } = checkpoint;
  await sql.run(
    'INSERT INTO checkpoints VALUES (?, ?, ?, ?)',
    sessionId,
    id,
    position,
    JSON.stringify(checkpoint),
  );
}

const selectCheckpoints = 'SELECT checkpoint FROM checkpoints WHERE session_id = ?';
const revive = (rows: { checkpoint: string }[]): Checkpoint[] =>
  rows.map((row) => JSON.parse(row.checkpoint));

export async function loadCheckpoint(
  sql: Reader,
  sessionId: string,
  id: string,
): Promise<Checkpoint | undefined> {
  return revive(await sql.all(`${selectCheckpoints} AND id = ?`, sessionId, id))[0];
}

export async function loadCheckpoints(
  sql: Reader,
  sessionId: string,
  { before = Number.MAX_SAFE_INTEGER, limit = 100 }: { before?: number; limit?: number },
): Promise<Checkpoint[]> {
  return revive(
    await sql.all(
      `${selectCheckpoints} AND position < ? ORDER BY position DESC LIMIT ?`,
      sessionId,
      before,
      limit,
    ),
  );
}

/** Stores contents in small commits, so that other calls go on in between. Gives their size. */
export async function storeContents(
  core: SessionCore,
  states: AsyncIterable<FileState> | Iterable<FileState>,
): Promise<number> {
  let slice: FileState[] = [];
  let [total, stored] = [0, 0];
  const flush = async (): Promise<void> => {
    const changes = slice.map((before) => ({ before, after: null }));
    [slice, stored] = [[], total];
    await saveLargeContents(core.store, core.id, changes);
    if (changes.length > 0) await core.store.commit((tx) => saveContents(tx, core.id, changes));
  };
  for await (const state of states) {
    total += state.bytes.length;
    if (slice.push(state) >= sliceFiles || total - stored >= commitBytes) await flush();
  }
  await flush();
  return total;
}

/** A plan's changes path by path, with the folders that writing them will make. */
export function pathChangesOf(changes: FileChange[]): PathChange[] {
  const state = (file: FileState | null): PathState | null => file && { hash: file.hash, mode: file.mode };
  const paths = new Map<string, PathChange>();
  for (const { realPath, from, before, after } of changes) {
    if (from) paths.set(from.realPath, { path: from.realPath, before: state(before), after: null });
    paths.set(realPath, { path: realPath, before: from ? null : state(before), after: state(after) });
  }
  for (const { path, before } of [...paths.values()]) {
    for (const folder of before ? [] : ancestors(path)) {
      if (statOf(folder)?.isDirectory()) break;
      paths.set(folder, { path: folder, before: paths.get(folder)?.before ?? null, after: folderState() });
    }
  }
  return [...paths.values()];
}
