import { closeSync, constants, lstatSync, openSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { open, readlink } from 'node:fs/promises';
import { CountersignError } from '../countersign-error.ts';
import { type FileState, hashInSlices } from './file-change.ts';

/** The largest file that is held in memory to be changed or shown as a diff. */
export const maxFileBytes = 20 * 2 ** 20;

/** Never waits on a FIFO, and never follows a link that was swapped in after the path was judged. */
export const readFlags = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;

export function isLink(mode: number | undefined): boolean {
  return ((mode ?? 0) & constants.S_IFMT) === constants.S_IFLNK;
}

/** `lstat`, or undefined when nothing is there. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOTDIR') return undefined;
    if (code === 'ENAMETOOLONG')
      throw new CountersignError('bad-path', 'A name in the path is too long. Use a shorter one.');
    throw error;
  }
}

export function notAFile(path: string, stats: Stats): CountersignError {
  return new CountersignError(
    'not-a-file',
    stats.isDirectory()
      ? `${path} is a folder. Name a file in it: list_directory shows them.`
      : `${path} is a FIFO, socket or device. Only regular files can be read or changed.`,
  );
}

export function tooLarge(path: string, size: number): CountersignError {
  return new CountersignError(
    'too-large',
    `At ${size} bytes, ${path} is over the limit of 20 MB. Use a command for a file of this size.`,
  );
}

/** The contents of a file, or the target of a symlink. */
export async function readBytes(realPath: string, stats: Stats, maxBytes = maxFileBytes): Promise<Buffer> {
  if (stats.isSymbolicLink()) return readlink(realPath, 'buffer');
  if (!stats.isFile()) throw notAFile(realPath, stats);
  if (stats.size > maxBytes) throw tooLarge(realPath, stats.size);
  await using file = await open(realPath, readFlags);
  // `readFile` makes a trip through the thread pool for each half megabyte. It serves if the size has changed.
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(stats.size + 1), { position: 0 });
  return bytesRead === stats.size ? buffer.subarray(0, bytesRead) : await file.readFile();
}

/** Null when there is no file. A symlink is not followed. Throws for a folder, a device or a very large file. */
export async function readFileState(realPath: string): Promise<FileState | null> {
  const stats = statOf(realPath);
  if (!stats) return null;
  const bytes = await readBytes(realPath, stats);
  return { bytes, hash: await hashInSlices(bytes), mode: stats.mode };
}

const comparedBytes = 2 ** 16;

/** Whether a file or symlink has just these bytes. It was read moments ago, so nothing here waits for the disk. */
export function holds(realPath: string, stats: Stats, bytes: Buffer): boolean {
  if (stats.isSymbolicLink()) return readlinkSync(realPath, 'buffer').equals(bytes);
  const piece = Buffer.allocUnsafe(Math.min(bytes.length + 1, comparedBytes));
  const file = openSync(realPath, readFlags);
  try {
    for (let done = 0; ; ) {
      const length = readSync(file, piece);
      if (length === 0) return done === bytes.length;
      if (!piece.subarray(0, length).equals(bytes.subarray(done, done + length))) return false;
      done += length;
    }
  } finally {
    closeSync(file);
  }
}
