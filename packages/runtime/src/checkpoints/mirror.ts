import { existsSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import ignore, { type Ignore } from 'ignore';
import { machineFolders } from '../workspace/generated-folders.ts';
import { displayPath } from '../workspace/paths.ts';
import { maxFileBytes, readBytes, readFlags, statOf } from '../workspace/read-state.ts';
import { isTemporaryName } from '../workspace/staging.ts';
import { FolderWatch } from './folder-watch.ts';
import { Pack, smallBytes } from './pack.ts';
import { type Difference, type SeenFile, type Sighting, sightingsOf } from './sightings.ts';

interface Folder {
  kind: 'folder';
  path: string;
  mode: number;
  entries: Map<string, Entry>;
  parent?: Folder;
  ignores?: Ignore;
  hasRepository?: boolean;
  gone?: boolean;
}

/** A folder stays ignored, or stays followed, whatever happens to ignore files later. */
type Entry = Folder | SeenFile | { kind: 'ignored' };

const maxEntries = 200_000;
const sliceMs = 8;
const coarsestClockMs = 2000;

/** The last seen state of a workspace, with a copy of each file. It tells what changed, and what was there before. */
export class Mirror {
  /** From the workspace root. */
  readonly ignoredFolders = new Set<string>();
  readonly #root: Folder;
  readonly #pack: Pack;
  readonly #maxBytes: number;
  readonly #watch = new FolderWatch<Folder>();
  #rootId = '';
  #entries = 0;
  #copiedBytes = 0;
  #lastLook = 0;
  #thisLook = 0;
  #sliceEnd = 0;
  #closed = false;
  #sawHardLink = false;
  /** Only collected when somebody wants them. */
  #differences: Difference[] | undefined;

  constructor(workspace: string, dataDir: string, maxBytes: number) {
    this.#root = { kind: 'folder', path: workspace, mode: 0, entries: new Map() };
    this.#pack = new Pack(dataDir);
    this.#maxBytes = maxBytes;
  }

  /** Copies of old versions take so much room that it is time to start again. */
  get bloated(): boolean {
    return this.#pack.size - this.#copiedBytes > this.#maxBytes / 2;
  }

  /** Catches up with the disk, one call at a time. With `report`, gives what changed since the last call. */
  async update(report: boolean): Promise<Sighting[]> {
    [this.#lastLook, this.#thisLook] = [this.#thisLook, this.#pack.now()];
    this.#differences = report ? [] : undefined;
    this.#sawHardLink = false;
    const touched = await this.#watch.take();
    this.#sliceEnd = performance.now() + sliceMs;
    const root = statOf(this.#root.path);
    const rootId = `${root?.ino}:${root?.birthtimeMs}`;
    const known = rootId === this.#rootId ? touched : undefined;
    this.#rootId = rootId;
    // Parents come first, so that nothing is looked up through a folder that has become a symlink.
    for (const [folder, names] of [...(known ?? [])].sort(([a], [b]) => a.path.length - b.path.length)) {
      if (!folder.gone) await this.#visitAll(folder, names);
    }
    // A write through one name of a file raises no event for its other names.
    if (!known || this.#sawHardLink) await this.#scan(this.#root);
    return sightingsOf(this.#differences ?? [], this.#pack, this.#lastLook);
  }

  /** Makes an update that is under way end soon. */
  stop(): void {
    this.#closed = true;
    this.#watch.close();
  }

  /** Only once no update is under way. */
  close(): void {
    this.stop();
    this.#pack.close();
  }

  async #scan(folder: Folder): Promise<void> {
    this.#watch.add(folder, folder.path);
    const names = attempt(() => readdirSync(folder.path));
    if (names && folder.hasRepository) names.push('.git');
    if (names) await this.#visitAll(folder, new Set([...names, ...folder.entries.keys()]));
  }

  async #visitAll(folder: Folder, names: Set<string>): Promise<void> {
    if (names.has('.gitignore')) folder.ignores = readIgnores(`${folder.path}${sep}.gitignore`);
    if (names.has('.git')) this.#noteRepository(folder, existsSync(`${folder.path}${sep}.git`));
    for (const name of names) {
      if (performance.now() > this.#sliceEnd) await this.#pause();
      if (name === '.git' || isTemporaryName(name)) continue;
      const path = folder.path + sep + name;
      const stats = attempt(() => statOf(path) ?? null);
      const old = folder.entries.get(name);
      // What cannot be looked at is not gone.
      if (stats === undefined || (old?.kind === 'file' && stats && !old.recent && isSame(old, stats)))
        continue;
      await this.#visit(folder, name, path, stats);
    }
  }

  async #visit(parent: Folder, name: string, path: string, stats: Stats | null): Promise<void> {
    const old = parent.entries.get(name);
    if (stats?.isDirectory() && old?.kind === 'ignored') return;
    if (stats?.isDirectory() && old?.kind === 'folder') {
      if (old.mode !== stats.mode) this.#differences?.push({ path, old: { ...old }, now: old });
      old.mode = stats.mode;
      return this.#scan(old);
    }

    if (old) this.#forget(old, path);
    let now: Entry | undefined;
    if (stats?.isDirectory()) now = this.#folder(parent, name, path, stats);
    else if (stats?.isFile() || stats?.isSymbolicLink()) now = await this.#file(path, stats, old);
    if (now) parent.entries.set(name, now);
    else parent.entries.delete(name);
    if (now && ++this.#entries > maxEntries)
      throw new Error(`The workspace has more than ${maxEntries} files.`);

    const arrived = stats !== null && (stats.birthtimeMs || stats.mtimeMs) < this.#lastLook;
    const unchanged =
      old?.kind === 'file' && now?.kind === 'file' && old.copy === now.copy && stats && isSame(old, stats);
    if (!unchanged) this.#differences?.push({ path, old: followed(old), now: followed(now), arrived });
    if (now?.kind === 'folder') await this.#scan(now);
  }

  #folder(parent: Folder, name: string, path: string, { mode }: Stats): Entry {
    if (!machineFolders.has(name) && !isIgnored(parent, path))
      return { kind: 'folder', path, mode, entries: new Map(), parent };
    this.ignoredFolders.add(displayPath(this.#root.path, path));
    return { kind: 'ignored' };
  }

  async #file(path: string, stats: Stats, old: Entry | undefined): Promise<SeenFile> {
    const { mode, ino, size, mtimeMs, ctimeMs } = stats;
    const file: SeenFile = {
      kind: 'file',
      mode,
      ino,
      size,
      mtimeMs,
      ctimeMs,
      recent: ctimeMs > this.#thisLook - coarsestClockMs,
    };
    this.#sawHardLink ||= stats.nlink > 1 && this.#lastLook > 0;
    if (size > maxFileBytes || this.#copiedBytes + size > this.#maxBytes) return file;
    try {
      const bytes = stats.isFile() && size < smallBytes ? readSmall(path) : await readBytes(path, stats);
      const earlier = old?.kind === 'file' && old.copy?.length === bytes.length ? old.copy : undefined;
      file.copy =
        earlier && bytes.equals(await this.#pack.read(earlier)) ? earlier : await this.#pack.add(bytes);
      this.#copiedBytes += bytes.length;
    } catch {
      // A rewind will name it as a file that it cannot restore.
    }
    return file;
  }

  #forget(entry: Entry, path: string): void {
    this.#entries--;
    if (entry.kind === 'file') this.#copiedBytes -= entry.copy?.length ?? 0;
    if (entry.kind !== 'folder') return;
    entry.gone = true;
    this.#noteRepository(entry, false);
    this.#watch.remove(entry);
    for (const [name, child] of entry.entries) {
      this.#differences?.push({ path: path + sep + name, old: followed(child) });
      this.#forget(child, path + sep + name);
    }
  }

  /** No rewind brings a repository back, so the user must learn that it went. */
  #noteRepository(folder: Folder, present: boolean): void {
    if (folder.hasRepository && !present)
      this.#differences?.push({ path: `${folder.path}${sep}.git`, repository: true });
    folder.hasRepository = present;
  }

  async #pause(): Promise<void> {
    await setImmediate();
    if (this.#closed) throw new Error('The runtime is closed.');
    this.#sliceEnd = performance.now() + sliceMs;
  }
}

const followed = (entry: Entry | undefined): Folder | SeenFile | undefined =>
  entry?.kind === 'ignored' ? undefined : entry;

function isSame(file: SeenFile, { ino, size, mode, mtimeMs, ctimeMs }: Stats): boolean {
  return (
    file.ctimeMs === ctimeMs &&
    file.mtimeMs === mtimeMs &&
    file.size === size &&
    file.ino === ino &&
    file.mode === mode
  );
}

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readSmall(path: string): Buffer {
  return readFileSync(path, { flag: readFlags as unknown as string });
}

function readIgnores(path: string): Ignore | undefined {
  return attempt(() => ignore({ ignorecase: false }).add(readSmall(path).toString()));
}

/** By the nearest `.gitignore` that speaks of the folder. */
function isIgnored(parent: Folder, path: string): boolean {
  for (let folder: Folder | undefined = parent; folder; folder = folder.parent) {
    const verdict = folder.ignores?.test(`${displayPath(folder.path, path)}/`);
    if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
  }
  return false;
}
