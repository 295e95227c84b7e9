import { basename } from 'node:path';
import type { RuntimeCore } from '../runtime-core.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import type { FileState } from '../workspace/file-change.ts';
import { authorsOf, type Footprint, leftAlone } from './authorship.ts';
import { appendEntry, type Entry, storeContents } from './journal.ts';
import type { Mirror } from './mirror.ts';
import { spend } from './quota.ts';
import type { Sighting } from './sightings.ts';

/** A call that changes files by itself, as a command does, from its start to its end. */
export interface Run extends Footprint {
  core: SessionCore;
  callId: string;
  /** Set once it has changes of its own that can be put back. */
  undoable?: boolean;
}

interface Look {
  starting: Run[];
  ending: Run[];
  done: Promise<void>;
}

export const namedFolders = 50;
const changesPerEntry = 2000;
const idleMs = 30 * 60_000;

/** Finds out what runs change in one workspace, and writes it in the journals of their sessions. */
export class Observer {
  readonly runs = new Set<Run>();
  readonly #runtime: RuntimeCore;
  readonly #workspace: string;
  /** The paths that the runtime itself is writing. Those writes have entries of their own. */
  readonly #writing = new Set<ReadonlySet<string>>();
  #mirror: Mirror | undefined;
  /** Not tried again until the workspace has been idle, since each try may take many seconds. */
  #failed = false;
  #next: Look | undefined;
  #last: Promise<void> = Promise.resolve();
  #looks = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(runtime: RuntimeCore, workspace: string) {
    this.#runtime = runtime;
    this.#workspace = workspace;
  }

  /** Many of one name are given as one pattern, so that they cannot crowd out the rest. */
  get ignoredFolders(): string[] {
    return [...Map.groupBy(this.#mirror?.ignoredFolders ?? [], (path) => basename(path))]
      .flatMap(([name, paths]) => (paths.length > 3 ? `**/${name}` : paths))
      .slice(0, namedFolders);
  }

  /** Takes the first copy of the workspace, so that the first command need not wait for it. */
  warm(): void {
    if (!this.#mirror) this.#look();
  }

  start(run: Run): Promise<void> {
    const look = this.#look();
    look.starting.push(run);
    return look.done;
  }

  end(run: Run): Promise<void> {
    const look = this.#look();
    look.ending.push(run);
    return look.done;
  }

  /** Records what runs have done so far, so that it comes before whatever is recorded next. */
  async catchUp(): Promise<void> {
    if (this.runs.size > 0 || this.#next?.starting.length) await this.#look().done;
  }

  /** Keeps writes to these paths from being taken for those of a run, until the function that it gives is called. */
  async exempt(paths: string[]): Promise<() => Promise<void>> {
    await this.catchUp();
    const writing = new Set(paths);
    this.#writing.add(writing);
    return async () => {
      if (this.runs.size > 0 || this.#looks > 0) await this.#look().done;
      this.#writing.delete(writing);
    };
  }

  async close(): Promise<void> {
    this.#mirror?.stop();
    await this.#last;
    clearTimeout(this.#idle);
    this.#drop();
  }

  /** Looks take turns, and all who ask while one is under way share the next. */
  #look(): Look {
    if (this.#next) return this.#next;
    this.#looks++;
    const look: Look = {
      starting: [],
      ending: [],
      done: this.#last.then(async () => {
        this.#next = undefined;
        await this.#runtime.inBackground('Following the changes of a call', () => this.#record());
        for (const run of look.starting) this.runs.add(run);
        for (const run of look.ending) this.runs.delete(run);
        this.#looks--;
        this.#idle ??= setTimeout(() => this.#rest(), idleMs).unref();
        this.#idle.refresh();
      }),
    };
    this.#last = look.done;
    this.#next = look;
    return look;
  }

  #rest(): void {
    if (this.runs.size > 0 || this.#looks > 0) return;
    this.#drop();
    this.#failed = false;
  }

  #drop(): void {
    this.#mirror?.close();
    this.#mirror = undefined;
  }

  async #record(): Promise<void> {
    const runs = [...this.runs];
    try {
      if (this.#failed || this.#runtime.closing) return await this.#lose(runs);
      if (runs.length === 0 && this.#mirror?.bloated) this.#drop();
      const { dataDir, checkpoints } = this.#runtime;
      this.#mirror ??= new (await import('./mirror.ts')).Mirror(
        this.#workspace,
        dataDir,
        checkpoints.maxBytes,
      );
      const seen = await this.#mirror.update(runs.length > 0);
      const writing = [...this.#writing];
      await this.#attribute(
        runs,
        seen.filter(({ path }) => !writing.some((paths) => paths.has(path))),
      );
    } catch (error) {
      this.#failed = true;
      this.#drop();
      await this.#lose(runs);
      throw error;
    }
  }

  async #lose(runs: Run[]): Promise<void> {
    for (const { core, callId } of runs)
      await core.store.commit((tx) => appendEntry(tx, core.id, callId, { lost: true }));
  }

  /** Only a change with one possible author can be undone from a card, or rewound beside another session's runs. */
  async #attribute(runs: Run[], seen: Sighting[]): Promise<void> {
    const cores = new Set(runs.map(({ core }) => core));
    const byAuthor = Map.groupBy(seen, ({ path }) => {
      const [author, other] = authorsOf(runs, path);
      return other ? 'several' : (author ?? 'somebody else');
    });
    for (const [author, sightings] of byAuthor) {
      if (typeof author === 'object') {
        const own = sightings.map((sighting) =>
          author.movesAcross && sighting.backdated ? leftAlone(sighting, 'moved-in') : sighting,
        );
        await this.#save(author.core, author.callId, own);
        author.undoable ||= own.some((sighting) => !sighting.uncovered);
        continue;
      }
      const reason = author === 'several' ? cores.size > 1 && 'concurrent' : 'changed';
      const shared = reason ? sightings.map((sighting) => leftAlone(sighting, reason)) : sightings;
      for (const core of cores) await this.#save(core, null, shared);
    }
  }

  async #save(core: SessionCore, callId: string | null, sightings: Sighting[]): Promise<void> {
    async function* earlierContents(): AsyncGenerator<FileState> {
      for (const { before, load } of sightings) if (before && load) yield { ...before, bytes: await load() };
    }
    const bytes = await storeContents(core, earlierContents());
    const ignored = this.ignoredFolders;
    // In slices, since an entry is written and read in one go.
    for (let start = 0; start < sightings.length; start += changesPerEntry) {
      const entry: Entry = { changes: sightings.slice(start, start + changesPerEntry), ignored };
      await core.store.commit((tx) => appendEntry(tx, core.id, callId, entry));
    }
    spend(core, bytes);
  }
}
