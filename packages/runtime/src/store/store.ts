import { CountersignError, messageOf } from '../countersign-error.ts';
import type { Driver, Parameter, Reader } from './driver.ts';
import { eventsAfter } from './events.ts';
import { migrate } from './migrations.ts';
import type { Head, StoredEvent, Transaction } from './transaction.ts';

interface Commit {
  work(tx: Transaction): Promise<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** A transaction that has ended, and may not be on disk yet. */
interface Written {
  batch: Commit[];
  values: unknown[];
  events: StoredEvent[];
}

/** These bound the time for which one transaction holds the lock and, on SQLite, the event loop. */
const maxBatch = 32;
const maxBatchMs = 15;
const eventPage = 500;

const failure = (cause: unknown): CountersignError =>
  new CountersignError('store-failed', `The store failed: ${messageOf(cause)}`, { retryable: true, cause });

const closed = (): CountersignError => new CountersignError('closed', 'The runtime is closed.');

export const isStoreFailure = (error: unknown): boolean =>
  error instanceof CountersignError && error.code === 'store-failed';

/** Writes in shared transactions, and tells of every process's events once each, in order. */
export class Store implements Reader {
  readonly eventListeners = new Set<(event: StoredEvent) => void>();
  readonly broadcastListeners = new Set<(message: string) => void>();
  /** The number of the last event that listeners were told of. */
  seq = 0;
  readonly #driver: Driver;
  readonly #queue: Commit[] = [];
  #behind = false;
  #draining: Promise<void> | undefined;
  readonly #unsynced: Written[] = [];
  #syncing: Promise<void> | undefined;
  /** The number of the last event that this process wrote. */
  #writtenSeq = 0;
  /** After a sync has failed, a later one proves nothing: the system may have dropped what it could not write. */
  #broken: CountersignError | undefined;
  #closed = false;

  private constructor(driver: Driver) {
    this.#driver = driver;
  }

  static async open(driver: Driver): Promise<Store> {
    const store = new Store(driver);
    try {
      await migrate(driver);
      store.seq = (await readHead(driver)).event_seq;
      await driver.watch({
        changed: () => store.catchUp(),
        received(message) {
          for (const listener of store.broadcastListeners) listener(message);
        },
      });
      return store;
    } catch (error) {
      await driver.close();
      throw error instanceof CountersignError ? error : failure(error);
    }
  }

  async all<Row>(sql: string, ...parameters: Parameter[]): Promise<Row[]> {
    try {
      return await this.#driver.all<Row>(sql, ...parameters);
    } catch (error) {
      throw this.#closed ? closed() : failure(error);
    }
  }

  /**
   * Resolves once the work is on disk and listeners have its events. Commits that fall together share one
   * transaction. The work may run twice, so it must do nothing but SQL.
   */
  commit<Value>(work: (tx: Transaction) => Promise<Value>): Promise<Value> {
    if (this.#closed) return Promise.reject(closed());
    return new Promise((resolve, reject) => {
      this.#queue.push({ work, resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  /** Reads what other processes have committed. */
  catchUp(): void {
    if (this.#closed) return;
    this.#behind = true;
    this.#draining ??= this.#drain();
  }

  broadcast(message: string): void {
    if (!this.#closed) this.#driver.broadcast(message);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#draining;
    await this.#syncing;
    await this.#driver.close();
  }

  async #drain(): Promise<void> {
    while (this.#queue.length > 0 || this.#behind) {
      await new Promise(setImmediate);
      if (this.#queue.length > 0) await this.#write(this.#queue.splice(0, maxBatch));
      if (this.#behind) {
        this.#behind = false;
        // A read that fails is made up for by the next one.
        await this.#follow(this.#driver).catch(() => {});
      }
    }
    this.#draining = undefined;
  }

  async #write(batch: Commit[]): Promise<void> {
    const events: StoredEvent[] = [];
    const values: unknown[] = [];
    let culprit: Commit | undefined;
    try {
      if (this.#broken) throw this.#broken.cause;
      await this.#driver.transaction(async (sql) => {
        const head = await readHead(sql);
        if (head.event_seq > Math.max(this.seq, this.#writtenSeq)) await this.#follow(sql);
        const tx: Transaction = { ...sql, head, events };
        const deadline = performance.now() + maxBatchMs;
        for (culprit of batch) {
          values.push(await culprit.work(tx));
          if (performance.now() > deadline) this.#queue.unshift(...batch.splice(values.length));
        }
        culprit = undefined;
        const text = 'UPDATE head SET event_seq = ?, audit_seq = ?, audit_hash = ?';
        await sql.run(text, head.event_seq, head.audit_seq, head.audit_hash);
      });
    } catch (error) {
      // One bad commit must not fail those that happened to share its transaction.
      if (culprit) this.#queue.unshift(...batch.filter((commit) => commit !== culprit));
      for (const commit of culprit ? [culprit] : batch) commit.reject(failure(error));
      return;
    }
    this.#writtenSeq = events.at(-1)?.event.seq ?? this.#writtenSeq;
    this.#unsynced.push({ batch, values, events });
    this.#syncing ??= this.#sync();
  }

  /** The next transactions are written while the disk takes these, and then share a sync. */
  async #sync(): Promise<void> {
    while (this.#unsynced.length > 0) {
      const due = this.#unsynced.splice(0);
      try {
        await this.#driver.sync?.(due.length > 1 || due[0]?.batch.length !== 1);
      } catch (error) {
        this.#broken = failure(error);
      }
      for (const { batch, values, events } of due) {
        if (!this.#broken) this.#tell(events);
        for (const [index, { resolve, reject }] of batch.entries())
          this.#broken ? reject(this.#broken) : resolve(values[index]);
      }
    }
    this.#syncing = undefined;
  }

  async #follow(sql: Reader): Promise<void> {
    // This process's own events come first.
    await this.#syncing;
    if (this.#broken) return;
    for (let events: StoredEvent[] | undefined; !events || events.length === eventPage; ) {
      events = await eventsAfter(sql, this.seq, eventPage);
      this.#tell(events);
    }
  }

  #tell(events: StoredEvent[]): void {
    for (const stored of events) {
      this.seq = stored.event.seq;
      for (const listener of this.eventListeners) listener(stored);
    }
  }
}

export async function readHead(sql: Reader): Promise<Head> {
  const [head] = await sql.all<Head>('SELECT event_seq, audit_seq, audit_hash FROM head');
  if (!head) throw new Error('its head row is missing');
  return head;
}
