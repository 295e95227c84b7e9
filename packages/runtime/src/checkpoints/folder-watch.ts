import { type FSWatcher, readFileSync, statfsSync, watch } from 'node:fs';
import { setImmediate } from 'node:timers/promises';

/** File systems on which every change passes through this kernel, by their magic numbers. */
const localFileSystems = {
  ext4: 0xef53,
  xfs: 0x58465342,
  btrfs: 0x9123683e,
  zfs: 0x2fc12fc1,
  f2fs: 0xf2f52010,
  tmpfs: 0x01021994,
  overlay: 0x794c7630,
};

/**
 * Tells which entries of which folders were touched, so that the rest need not be looked at. Only Linux queues an
 * event before the call that caused it returns. Elsewhere, and in any doubt, it says that it does not know.
 */
export class FolderWatch<Folder> {
  readonly #watchers = new Map<Folder, FSWatcher>();
  #touched = new Map<Folder, Set<string>>();
  #events = 0;
  /** The kernel drops events silently once its queue is full, which cannot happen in fewer than this. */
  #trustedEvents = 0;

  constructor() {
    try {
      this.#trustedEvents = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8')) / 2;
    } catch {}
  }

  /** Call it before reading the folder, and again whenever another folder may have taken its path. */
  add(folder: Folder, path: string): void {
    if (this.#trustedEvents === 0) return;
    try {
      if (!Object.values(localFileSystems).includes(statfsSync(path).type)) throw new Error('Not local');
      const watcher = watch(path, { persistent: false }, (_event, name) => {
        if (++this.#events > this.#trustedEvents || name === null) return;
        this.#touched.getOrInsert(folder, new Set()).add(name);
      });
      watcher.on('error', () => this.close());
      this.remove(folder);
      this.#watchers.set(folder, watcher);
    } catch (error) {
      // A folder that has just gone is reported by its parent.
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') this.close();
    }
  }

  remove(folder: Folder): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }

  /** All that was touched between the last call and this one, or undefined if that is not known. */
  async take(): Promise<Map<Folder, Set<string>> | undefined> {
    // Between two turns the event loop polls, and empties the kernel's queue.
    await setImmediate();
    await setImmediate();
    const touched = this.#events < this.#trustedEvents ? this.#touched : undefined;
    this.#touched = new Map();
    this.#events = 0;
    return touched;
  }

  close(): void {
    this.#trustedEvents = 0;
    for (const folder of this.#watchers.keys()) this.remove(folder);
  }
}
