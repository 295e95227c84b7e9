import { CountersignError } from '../countersign-error.ts';
import type { FileChange, FileState } from '../workspace/file-change.ts';
import type { Reader } from './driver.ts';
import type { Transaction } from './transaction.ts';

type StoredState = Omit<FileState, 'bytes'>;

/** A change whose contents are in the store, under their hashes. */
export type StoredChange = Omit<FileChange, 'before' | 'after'> & {
  before: StoredState | null;
  after: StoredState | null;
};

/** How many edits may stand between stored contents and a whole copy. */
const maxDepth = 64;
const block = 4096;

/** How many bytes two buffers share at their starts or their ends, in whole blocks. */
function shared(a: Buffer, b: Buffer, limit: number, end: 'start' | 'end'): number {
  const blockOf = (bytes: Buffer, done: number): Buffer =>
    end === 'start' ? bytes.subarray(done, done + block) : bytes.subarray(-done - block, bytes.length - done);
  let done = 0;
  while (done + block <= limit && blockOf(a, done).equals(blockOf(b, done))) done += block;
  return done;
}

/** A small edit of a large file stores only what lies between the parts that it shares with `base`. */
async function saveContent(
  tx: Transaction,
  sessionId: string,
  state: FileState,
  base: FileState | null,
): Promise<void> {
  const { hash, bytes } = state;
  const use = `INSERT INTO content_uses VALUES (?, ?, ?)
    ON CONFLICT (hash, session_id) DO UPDATE SET time = excluded.time`;
  await tx.run(use, hash, sessionId, Date.now());
  const depthOf = async (known: string): Promise<number | undefined> =>
    (await tx.all<{ depth: number }>('SELECT depth FROM contents WHERE hash = ?', known))[0]?.depth;
  if ((await depthOf(hash)) !== undefined) return;

  const insert = 'INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?)';
  const depth = base ? ((await depthOf(base.hash)) ?? maxDepth) + 1 : 0;
  if (!base || depth > maxDepth) {
    await tx.run(insert, hash, null, 0, 0, 0, bytes);
    return;
  }
  const shorter = Math.min(bytes.length, base.bytes.length);
  const start = shared(bytes, base.bytes, shorter, 'start');
  const end = shared(bytes, base.bytes, shorter - start, 'end');
  const middle = bytes.subarray(start, bytes.length - end);
  await tx.run(
    insert,
    hash,
    start + end > 0 ? base.hash : null,
    start + end > 0 ? depth : 0,
    start,
    end,
    middle,
  );
}

/** Stores both sides of each change, and lets the session's clients see their diff. */
export async function saveContents(
  tx: Transaction,
  sessionId: string,
  changes: readonly Pick<FileChange, 'before' | 'after'>[],
): Promise<void> {
  for (const { before, after } of changes) {
    if (before) await saveContent(tx, sessionId, before, null);
    if (after) await saveContent(tx, sessionId, after, before);
  }
}

const gone = (): CountersignError =>
  new CountersignError(
    'not-found',
    'This session has no such file contents. They may have passed their retention.',
  );

async function rebuild(sql: Reader, hash: string): Promise<Buffer> {
  const [row] = await sql.all<{
    base: string | null;
    same_start: number;
    same_end: number;
    bytes: Uint8Array;
  }>('SELECT base, same_start, same_end, bytes FROM contents WHERE hash = ?', hash);
  if (!row) throw gone();
  if (row.base === null) return Buffer.from(row.bytes.buffer, row.bytes.byteOffset, row.bytes.length);
  const base = await rebuild(sql, row.base);
  return Buffer.concat([
    base.subarray(0, row.same_start),
    row.bytes,
    base.subarray(base.length - row.same_end),
  ]);
}

/** Refuses contents that were never part of this session. Knowing a hash gives no right to its file. */
export async function assertShown(sql: Reader, sessionId: string, hash: string): Promise<void> {
  const uses = await sql.all('SELECT 1 FROM content_uses WHERE hash = ? AND session_id = ?', hash, sessionId);
  if (uses.length === 0) throw gone();
}

export async function loadContent(sql: Reader, sessionId: string, hash: string): Promise<Buffer> {
  await assertShown(sql, sessionId, hash);
  return rebuild(sql, hash);
}

export function withoutContents(change: FileChange): StoredChange {
  const stored = (state: FileState | null): StoredState | null =>
    state && { hash: state.hash, mode: state.mode };
  return { ...change, before: stored(change.before), after: stored(change.after) };
}

export async function withContents(
  sql: Reader,
  sessionId: string,
  stored: StoredChange[],
): Promise<FileChange[]> {
  const load = async (state: StoredState | null): Promise<FileState | null> =>
    state && { ...state, bytes: await loadContent(sql, sessionId, state.hash) };
  return Array.fromAsync(stored, async (change) => ({
    ...change,
    before: await load(change.before),
    after: await load(change.after),
  }));
}
