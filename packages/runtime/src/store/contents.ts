import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { CountersignError } from '../countersign-error.ts';
import type { FileChange, FileState } from '../workspace/file-change.ts';
import type { Reader } from './driver.ts';
import type { Store } from './store.ts';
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
/** As much as one commit can write and sync without holding up other calls. */
export const commitBytes = 2 ** 21;

/** How many bytes two buffers share at their starts or their ends, in whole blocks. */
function shared(a: Buffer, b: Buffer, limit: number, end: 'start' | 'end'): number {
  const blockOf = (bytes: Buffer, done: number): Buffer =>
    end === 'start' ? bytes.subarray(done, done + block) : bytes.subarray(-done - block, bytes.length - done);
  let done = 0;
  while (done + block <= limit && blockOf(a, done).equals(blockOf(b, done))) done += block;
  return done;
}

/** Contents as the start and the end of other contents, and the bytes between those. */
interface Row {
  hash: string;
  base: string | null;
  depth: number;
  start: number;
  end: number;
  bytes: Buffer;
}

async function depthOf(sql: Reader, hash: string): Promise<number | undefined> {
  return (await sql.all<{ depth: number }>('SELECT depth FROM contents WHERE hash = ?', hash))[0]?.depth;
}

/** A small edit of a large file stores only what lies between the parts that it shares with `base`. */
async function rowOf(sql: Reader, { hash, bytes }: FileState, base: FileState | null): Promise<Row> {
  const whole = { hash, base: null, depth: 0, start: 0, end: 0, bytes };
  const depth = base ? ((await depthOf(sql, base.hash)) ?? maxDepth) + 1 : 0;
  if (!base || depth > maxDepth) return whole;
  const shorter = Math.min(bytes.length, base.bytes.length);
  const start = shared(bytes, base.bytes, shorter, 'start');
  const end = shared(bytes, base.bytes, shorter - start, 'end');
  if (start + end === 0) return whole;
  return { hash, base: base.hash, depth, start, end, bytes: bytes.subarray(start, bytes.length - end) };
}

async function insert(tx: Transaction, { hash, base, depth, start, end, bytes }: Row): Promise<void> {
  const text = 'INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (hash) DO NOTHING';
  await tx.run(text, hash, base, depth, start, end, bytes);
}

async function markUsed(tx: Transaction, sessionId: string, hash: string): Promise<void> {
  const text = `INSERT INTO content_uses VALUES (?, ?, ?)
    ON CONFLICT (hash, session_id) DO UPDATE SET time = excluded.time`;
  await tx.run(text, hash, sessionId, Date.now());
}

async function saveContent(
  tx: Transaction,
  sessionId: string,
  state: FileState,
  base: FileState | null,
): Promise<void> {
  await markUsed(tx, sessionId, state.hash);
  if ((await depthOf(tx, state.hash)) === undefined) await insert(tx, await rowOf(tx, state, base));
}

/** Each row adds a slice to the one before, and only the last has the real hash. */
async function saveInSlices(
  store: Store,
  sessionId: string,
  state: FileState | null,
  base: FileState | null,
): Promise<void> {
  if (!state || state.bytes.length <= commitBytes || (await depthOf(store, state.hash)) !== undefined) return;
  const row = await rowOf(store, state, base);
  const name = randomUUID();
  for (let done = 0, earlier = row.base; done < row.bytes.length; done += commitBytes) {
    const hash = done + commitBytes < row.bytes.length ? `${name}:${done}` : row.hash;
    const bytes = row.bytes.subarray(done, done + commitBytes);
    const slice = { ...row, hash, base: earlier, start: row.start + done, bytes };
    const saved = await store.commit(async (tx) => {
      // The quota may have dropped it between two commits. The whole is then saved with the call.
      if (slice.base !== null && (await depthOf(tx, slice.base)) === undefined) return false;
      await markUsed(tx, sessionId, hash);
      await insert(tx, slice);
      return true;
    });
    if (!saved) return;
    earlier = hash;
    await setImmediate();
  }
}

/** Stores large contents in commits of their own, which leaves little for `saveContents` to do. */
export async function saveLargeContents(
  store: Store,
  sessionId: string,
  changes: readonly Pick<FileChange, 'before' | 'after'>[],
): Promise<void> {
  for (const { before, after } of changes) {
    await saveInSlices(store, sessionId, before, null);
    await saveInSlices(store, sessionId, after, before);
  }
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

/** The bytes from one offset to another, of pieces that stand for their concatenation. */
function within(pieces: Uint8Array[], from: number, to: number): Uint8Array[] {
  let offset = 0;
  return pieces.flatMap((piece) => {
    const part = piece.subarray(Math.max(from - offset, 0), Math.max(to - offset, 0));
    offset += piece.length;
    return part.length > 0 ? [part] : [];
  });
}

/** In pieces, so that a long chain of edits does not copy a large file at each step. */
async function rebuild(sql: Reader, hash: string): Promise<Uint8Array[]> {
  const [row] = await sql.all<{
    base: string | null;
    same_start: number;
    same_end: number;
    bytes: Uint8Array;
  }>('SELECT base, same_start, same_end, bytes FROM contents WHERE hash = ?', hash);
  if (!row) throw gone();
  if (row.base === null) return [row.bytes];
  if (row.bytes.length >= commitBytes) await setImmediate();
  const base = await rebuild(sql, row.base);
  const length = base.reduce((sum, piece) => sum + piece.length, 0);
  return [...within(base, 0, row.same_start), row.bytes, ...within(base, length - row.same_end, length)];
}

/** Refuses contents that were never part of this session. Knowing a hash gives no right to its file. */
export async function assertShown(sql: Reader, sessionId: string, hash: string): Promise<void> {
  const uses = await sql.all('SELECT 1 FROM content_uses WHERE hash = ? AND session_id = ?', hash, sessionId);
  if (uses.length === 0) throw gone();
}

export async function loadContent(sql: Reader, sessionId: string, hash: string): Promise<Buffer> {
  await assertShown(sql, sessionId, hash);
  return Buffer.concat(await rebuild(sql, hash));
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
