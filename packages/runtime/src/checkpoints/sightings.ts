import type { Stats } from 'node:fs';
import { hashInSlices } from '../workspace/file-change.ts';
import { folderState, type PathChange, type PathState } from './journal.ts';
import type { Copy, Pack } from './pack.ts';

export interface SeenFile extends Pick<Stats, 'mode' | 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'> {
  kind: 'file';
  /** Missing when it is too large, over the quota or unreadable. */
  copy?: Copy;
  /** It was copied so soon after a change that another could follow with the same times. */
  recent: boolean;
}

type Seen = SeenFile | { kind: 'folder'; mode: number };

/** One path, as the mirror had it and as it has it now. */
export interface Difference {
  path: string;
  old?: Seen;
  now?: Seen;
  /** The file is older than its place here. */
  arrived?: boolean;
  /** A `.git` has gone from this path. */
  repository?: boolean;
}

/** A change that the mirror saw. */
export interface Sighting extends PathChange {
  /** The contents of `before`. */
  load?(): Promise<Buffer>;
  /** A new file with an old time, from no place in the mirror: unpacked, or moved from another file system. */
  backdated?: boolean;
}

/** `since` is the file system's time at the look before. */
export async function sightingsOf(differences: Difference[], pack: Pack, since: number): Promise<Sighting[]> {
  /** Undefined for a file that has no copy. */
  async function stateOf(seen: Seen | undefined): Promise<PathState | null | undefined> {
    if (!seen) return null;
    if (seen.kind === 'folder') return folderState(seen.mode);
    return seen.copy && { hash: await hashInSlices(await pack.read(seen.copy)), mode: seen.mode };
  }

  const restorable = new Set(differences.map(({ old }) => old?.kind === 'file' && old.copy && old.ino));
  const sightings: Sighting[] = [];
  for (const { path, old, now, arrived, repository } of differences) {
    const [before, after] = [await stateOf(old), await stateOf(now)];
    const copy = old?.kind === 'file' ? old.copy : undefined;
    const isNew = !old && now?.kind === 'file' && !restorable.has(now.ino);
    if (repository) {
      sightings.push({ path, before: null, after: null, uncovered: 'repository' });
    } else if (before === undefined || after === undefined) {
      sightings.push({ path, before: null, after: null, uncovered: 'too-large' });
    } else if (isNew && arrived) {
      // To delete it would lose a file that the command did not make.
      sightings.push({ path, before: null, after: null, uncovered: 'moved-in' });
    } else if (before?.hash !== after?.hash || before?.mode !== after?.mode) {
      const backdated = (isNew && now.mtimeMs < since) || undefined;
      sightings.push({ path, before, after, backdated, load: copy && (() => pack.read(copy)) });
    }
  }
  return sightings;
}
