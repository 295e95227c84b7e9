import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { Actor, Call, Checkpoint, RewindPreview, RewindResult } from '@countersign/protocol';
import { diffFileOf } from '../calls/diff-file.ts';
import { revise, save } from '../calls/save.ts';
import { CountersignError, messageOf } from '../countersign-error.ts';
import { inBatches } from '../in-batches.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { sha256 } from '../sha256.ts';
import { nextPosition, setHidden } from '../store/timeline.ts';
import { displayPath } from '../workspace/paths.ts';
import { leftovers } from '../workspace/staging.ts';
import { rangesFor } from './conversation.ts';
import { coverageGaps } from './coverage.ts';
import {
  appendEntry,
  type JournalRow,
  loadEntries,
  removeEntry,
  saveCheckpoint,
  storeContents,
} from './journal.ts';
import type { Observer } from './observer.ts';
import { spend } from './quota.ts';
import { type PastChange, planRestoration, type Restoration } from './restoration.ts';
import { restoreFiles, restoreFolders } from './restore.ts';

/** What to take back: all that followed a position, or one call. */
export interface Reach {
  after: number;
  callId?: string;
}

export interface Rewind extends Reach {
  files: boolean;
  conversation: boolean;
  keep?: string[];
  digest?: string;
  /** For the audit log. */
  summary: string;
  by: Actor;
}

/** Counting the lines of every file would hold up the preview of a very large rewind. */
const outlinedFiles = 200;
/** A command that has just been cancelled takes a moment to die. */
const patienceMs = 3000;

export function newCheckpoint(label: string, kind: Checkpoint['kind']): Checkpoint {
  return { id: randomUUID(), label, kind, position: nextPosition(), createdAt: Date.now() };
}

const changesOf = (entries: JournalRow[]): PastChange[] =>
  entries.flatMap(({ changes = [], landed }) => changes.map((change) => ({ ...change, landed })));
const digestOf = (restoration: Restoration): string => sha256(JSON.stringify(restoration.paths));

const stalePreview = (): CountersignError =>
  new CountersignError(
    'stale-preview',
    'Files have changed since the preview, so nothing was rewound. Preview it again.',
    { retryable: true },
  );

function describe(
  { workspace }: SessionCore,
  { files, kept }: Restoration,
): Pick<RewindResult, 'files' | 'kept'> {
  return {
    files: files.map((change) => diffFileOf(workspace, change)),
    kept: Array.from(kept, ([path, reason]) => ({ path: displayPath(workspace, path), reason })),
  };
}

/** The present contents are what a diff starts from, and what undoing the rewind puts back. */
async function storePresent(core: SessionCore, { files }: Restoration): Promise<number> {
  return storeContents(
    core,
    files.flatMap((change) => change.before ?? []),
  );
}

export async function previewRewind(
  core: SessionCore,
  observer: Observer,
  reach: Reach,
): Promise<Omit<RewindPreview, 'conversation'>> {
  await observer.catchUp();
  const entries = await loadEntries(core.store, core.id, reach.after, reach.callId);
  const restoration = await planRestoration(core, changesOf(entries));
  await storePresent(core, restoration);
  const outlines = await core.diffs.outline(restoration.files.slice(0, outlinedFiles));
  const { files, kept } = describe(core, restoration);
  return {
    files: files.map((file, index) => ({ ...file, ...outlines[index] })),
    kept,
    notCovered: await coverageGaps(core, observer, reach, entries),
    digest: digestOf(restoration),
  };
}

export async function applyRewind(
  core: SessionCore,
  observer: Observer,
  rewind: Rewind,
): Promise<RewindResult> {
  using _turn = await lock(core, [`rewind ${core.id}`]);
  if (rewind.files) await awaitRuns(core, observer);
  const entries = await loadEntries(core.store, core.id, rewind.after, rewind.callId);
  const changes = rewind.files ? changesOf(entries) : [];
  const paths = [...new Set(changes.map((change) => change.path))];
  using _paths = await lock(core, paths);

  const whole = await planRestoration(core, changes);
  if (rewind.files && rewind.digest !== undefined && rewind.digest !== digestOf(whole)) throw stalePreview();
  const restoration = rewind.keep?.length ? await planRestoration(core, changes, rewind.keep) : whole;
  // A rewind that was killed may have left temporary files.
  for (const path of [...(await leftovers(paths)).values()].flat()) await rm(path, { force: true });
  const undo = await restore(core, observer, restoration, rewind);

  const marks = rewind.files ? await markCalls(core, entries, restoration) : {};
  const ranges = rewind.conversation ? rangesFor(rewind.after, entries) : [];
  await core.store.commit(async (tx) => {
    for (const range of ranges) await setHidden(tx, core.id, range);
    await appendEntry(tx, core.id, null, { ranges, marks });
    const parts = [
      rewind.files && `${restoration.files.length} restored, ${restoration.kept.size} kept`,
      rewind.conversation && 'conversation',
    ];
    const { summary, callId, by } = rewind;
    await core.audit(tx, {
      kind: 'rewind',
      summary,
      callId,
      by: by.id,
      reason: parts.filter(Boolean).join('; '),
      outcome: 'done',
    });
  });
  const notCovered = await coverageGaps(core, observer, rewind, entries);
  return { ...describe(core, restoration), notCovered, undoId: undo.id };
}

async function lock(core: SessionCore, keys: string[]): Promise<Disposable> {
  const { acquired, release } = core.runtime.locks.request(keys);
  await acquired;
  return { [Symbol.dispose]: release };
}

async function awaitRuns(core: SessionCore, observer: Observer): Promise<void> {
  const deadline = Date.now() + patienceMs;
  while (observer.runs.values().some((run) => run.core === core)) {
    if (Date.now() > deadline) {
      throw new CountersignError('busy', 'A command is still running. Stop it or let it end, then rewind.', {
        retryable: true,
      });
    }
    await delay(20);
  }
}

/** All that a kill could cut short is on disk first, so the rewind can then be repeated or undone. */
async function restore(
  core: SessionCore,
  observer: Observer,
  restoration: Restoration,
  { summary, callId, by }: Rewind,
): Promise<Checkpoint> {
  const { paths } = restoration;
  const row = { kind: 'rewind', summary, callId, by: by.id } as const;
  const release = await observer.exempt(paths.map((change) => change.path));
  try {
    const bytes = await storePresent(core, restoration);
    const undo = newCheckpoint(`Before: ${summary}`, 'rewind');
    const position = await core.store.commit(async (tx) => {
      await saveCheckpoint(tx, core.id, undo);
      if (paths.length > 0)
        await core.audit(tx, {
          ...row,
          reason: `${restoration.files.length} to restore`,
          outcome: 'started',
        });
      return appendEntry(tx, core.id, null, { changes: paths });
    });
    await restoreFiles(restoration).catch(async (error) => {
      await core.store.commit(async (tx) => {
        await removeEntry(tx, core.id, position);
        await core.audit(tx, { ...row, reason: messageOf(error), outcome: 'failed' });
      });
      throw error.code === 'stale-plan' ? stalePreview() : error;
    });
    await restoreFolders(restoration);
    spend(core, bytes);
    return undo;
  } finally {
    await release();
  }
}

/** Makes each card say whether its changes stand. Gives what those that changed said before. */
async function markCalls(
  core: SessionCore,
  entries: JournalRow[],
  { kept }: Restoration,
): Promise<Record<string, Call['undo']>> {
  const wanted = new Map<string, Call['undo']>();
  for (const { callId, changes = [], marks = {} } of entries.toReversed()) {
    for (const [id, mark] of Object.entries(marks)) wanted.set(id, mark);
    const standing = changes.some(({ path, uncovered }) => kept.has(path) && !uncovered);
    if (callId !== null && changes.length > 0 && !standing) wanted.set(callId, 'done');
  }
  const earlier = new Map<string, Call['undo']>();
  await inBatches([...wanted], ([id, undo]) =>
    revise(core, id, async (record) => {
      if (!record?.call.undo || record.call.undo === undo) return;
      await save(core, { ...record, call: { ...record.call, undo } });
      earlier.set(id, record.call.undo);
    }),
  );
  return Object.fromEntries(earlier);
}
