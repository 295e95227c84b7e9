import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, read, unlinkSync, write, writeSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

const [readAsync, writeAsync] = [promisify(read), promisify(write)];

/** Below this size, a trip through the thread pool costs more than the work. */
export const smallBytes = 2 ** 18;

export interface Copy {
  offset: number;
  length: number;
}

/** Copies of files, one after another in a file that has no name, so that nothing is left even after a kill. */
export class Pack {
  /** The first byte is the clock's. */
  size = 1;
  readonly #file: number;

  constructor(folder: string) {
    const path = join(folder, `pack-${randomUUID()}`);
    this.#file = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
  }

  async add(bytes: Buffer): Promise<Copy> {
    const copy = { offset: this.size, length: bytes.length };
    const place = [this.#file, bytes, 0, bytes.length, copy.offset] as const;
    const written =
      bytes.length < smallBytes ? writeSync(...place) : (await writeAsync(...place)).bytesWritten;
    if (written < bytes.length) throw new Error('The disk is full.');
    this.size += written;
    return copy;
  }

  async read({ offset, length }: Copy): Promise<Buffer> {
    return (await readAsync(this.#file, Buffer.alloc(length), 0, length, offset)).buffer;
  }

  /** The time as files get it, which lags behind `Date.now()`. */
  now(): number {
    writeSync(this.#file, '.', 0);
    return fstatSync(this.#file).mtimeMs;
  }

  close(): void {
    closeSync(this.#file);
  }
}
