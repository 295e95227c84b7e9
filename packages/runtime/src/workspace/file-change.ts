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
