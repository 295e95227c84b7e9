import { closeSync, fdatasync, fdatasyncSync, fstatSync, openSync } from 'node:fs';
import { promisify } from 'node:util';
import { SubprocessPool } from '../subprocess/pool.ts';

const syncData = promisify(fdatasync);

/** A longer log lets the index pages that every commit rewrites reach the main file less often. */
const logBytes = 2 ** 24;
const mergeTimeoutMs = 60_000;
const quickSyncMs = 2;

/**
 * SQLite leaves the sync of each commit to `Log`, and cuts a log that starts over back to `logBytes`. It merges the
 * log itself only at eight times that, as when no process can be started.
 */
export const logSettings = [
  'journal_mode = WAL',
  'synchronous = NORMAL',
  `journal_size_limit = ${logBytes}`,
  `wal_autocheckpoint = ${(8 * logBytes) / 4096}`,
];

/**
 * Syncs SQLite's write-ahead log, and merges it into the main file. SQLite would do both on the event loop, which
 * then stands still for as long as the disk likes.
 */
export class Log {
  readonly #database: string;
  readonly #betweenCommits: (work: () => Promise<void>) => Promise<void>;
  readonly #pool = new SubprocessPool<string, void>(import.meta.filename, 'log-process', 1);
  #file: number | undefined;
  #merging: Promise<void> | undefined;
  #lastSyncMs = 0;

  constructor(database: string, betweenCommits: (work: () => Promise<void>) => Promise<void>) {
    this.#database = database;
    this.#betweenCommits = betweenCommits;
  }

  /** Resolves once every commit so far is on disk. What took long to write will take long to sync. */
  async sync(busy: boolean, writeMs: number): Promise<void> {
    // Closing a file drops the process's locks on it, and SQLite holds none on this one.
    this.#file ??= openSync(`${this.#database}-wal`, 'r+');
    const start = performance.now();
    // On a quick disk, the trip through the thread pool would double the time of a lone call.
    if (busy || this.#merging || Math.max(this.#lastSyncMs, writeMs) > quickSyncMs)
      await syncData(this.#file);
    else fdatasyncSync(this.#file);
    this.#lastSyncMs = performance.now() - start;
    if (fstatSync(this.#file).size > logBytes) this.#merging ??= this.#merge();
  }

  async close(): Promise<void> {
    await this.#merging;
    await this.#pool.close();
    if (this.#file !== undefined) closeSync(this.#file);
  }

  async #merge(): Promise<void> {
    const merge = () => this.#pool.run(this.#database, AbortSignal.timeout(mergeTimeoutMs));
    try {
      // The log starts over only once all of it is merged. Each pass leaves less, and commits wait only for the last.
      await merge();
      await merge();
      await this.#betweenCommits(merge);
      this.#merging = undefined;
    } catch {
      // From here on SQLite does it.
    }
  }
}
