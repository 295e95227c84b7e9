import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { sha256 } from '../sha256.ts';
import type { Location } from './location.ts';

export interface FileState {
  /** The contents, or the target when `mode` says that it is a symlink. */
  bytes: Buffer;
  hash: string;
  /** As `stat` gives it, type bits included. Left out for a new file with the default permissions. */
  mode?: number;
}

/** One file as it is and as it will be. Null means that there is no file. */
export interface FileChange extends Location {
  before: FileState | null;
  after: FileState | null;
  /** For a rename: where the file is now. `before` describes that place, and the new one must be free. */
  from?: Location;
}

export function fileState(bytes: Buffer, mode?: number): FileState {
  return { bytes, hash: sha256(bytes), mode };
}

const sliceBytes = 2 ** 22;

/** The same hash as in `fileState`, with turns for other calls while a large file is hashed. */
export async function hashInSlices(bytes: Buffer): Promise<string> {
  if (bytes.length <= sliceBytes) return sha256(bytes);
  const hash = createHash('sha256');
  for (let start = 0; start < bytes.length; start += sliceBytes) {
    await setImmediate();
    hash.update(bytes.subarray(start, start + sliceBytes));
  }
  return hash.digest('hex');
}
