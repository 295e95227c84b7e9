import { randomUUID } from 'node:crypto';
import { CountersignError, type Logger, type Runtime, type Session } from '@countersign/runtime';

interface Claim<Job> {
  job: Job;
  sessionId: string;
  /** The runtime whose process works on it. */
  holder: string | null;
  /** Changes with every `start`, so that work which is about to finish goes round again. */
  revision: string;
  /** The runtime's own workspace. Apps on other folders may share the store, and have other models. */
  app: string;
}

/** What a job's work may know of the process that it runs in. */
export interface Shift {
  /** The agent is closing, and another process or the next start will go on. */
  closing: AbortSignal;
  /** False once another process has taken the job over. */
  holds(): Promise<boolean>;
}

const sweepMs = 1000;

/** Work that outlives a process. A job is on disk until it is finished, and one process at a time works on it. */
export class Jobs<Job> {
  readonly #runtime: Runtime;
  readonly #prefix: string;
  readonly #work: (session: Session, job: Job, shift: Shift) => Promise<void>;
  readonly #logger: Logger | undefined;
  readonly #running = new Map<string, Promise<void>>();
  readonly #closing = new AbortController();
  #sweeping: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** `work` may be called again for the same job, so it must find out from the store where it stands. */
  constructor(
    runtime: Runtime,
    kind: string,
    work: (session: Session, job: Job, shift: Shift) => Promise<void>,
    logger?: Logger,
  ) {
    this.#runtime = runtime;
    this.#prefix = `${kind}:`;
    this.#work = work;
    this.#logger = logger;
    // Calls that a shutdown cancels must not look like a person's wish to stop.
    runtime.closing.addEventListener('abort', () => this.#closing.abort(), { signal: this.#closing.signal });
  }

  /** Stores the job that `choose` gives. It is worked on here, unless a live process already has its key. */
  async start(session: Session, key: string, choose: (present: Job | undefined) => Job): Promise<Job> {
    const { lease, workspace } = this.#runtime;
    const live = await lease.liveHolders();
    const claim = await this.#update(key, (present) => ({
      job: choose(present?.job),
      sessionId: session.id,
      holder: present?.holder && live.has(present.holder) ? present.holder : lease.holder,
      revision: randomUUID(),
      app: workspace,
    }));
    this.#drive(key);
    return (claim as Claim<Job>).job;
  }

  async has(key: string): Promise<boolean> {
    return (await this.#read(key)) !== undefined;
  }

  /** Resolves when this process stops working on the key. Undefined if it is not working on it. */
  running(key: string): Promise<void> | undefined {
    return this.#running.get(key);
  }

  /** From now on, takes up every job that no live process is working on. */
  open(): void {
    this.#sweeping = this.#sweep()
      .catch((error) => this.#report(error))
      .then(() => {
        if (!this.#closing.signal.aborted) this.#timer = setTimeout(() => this.open(), sweepMs).unref();
      });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    clearTimeout(this.#timer);
    await this.#sweeping;
    await Promise.all(this.#running.values());
  }

  async #sweep(): Promise<void> {
    const { lease, workspace } = this.#runtime;
    const claims = await this.#runtime.notes().list<Claim<Job>>(this.#prefix);
    if (claims.length === 0) return;
    const live = await lease.liveHolders();
    for (const [stored, { holder, app }] of claims) {
      const key = stored.slice(this.#prefix.length);
      const elsewhere = holder !== null && holder !== lease.holder && live.has(holder);
      if (elsewhere || app !== workspace || this.#running.has(key)) continue;
      await this.#update(key, (claim) =>
        claim?.holder === holder ? { ...claim, holder: lease.holder } : claim,
      );
      this.#drive(key);
    }
  }

  /** The job stays on disk, so the next sweep tries it again. */
  #report(error: unknown): void {
    if (error instanceof CountersignError && error.code === 'closed') this.#closing.abort();
    else this.#logger?.error({ error }, "The agent's work failed");
  }

  #drive(key: string): void {
    const running: Promise<void> = Promise.resolve(this.#running.get(key))
      .then(() => this.#finish(key))
      .catch((error) => this.#report(error))
      .finally(() => this.#running.get(key) === running && this.#running.delete(key));
    this.#running.set(key, running);
  }

  async #finish(key: string): Promise<void> {
    const closing = this.#closing.signal;
    const isMine = (claim?: Claim<Job>): claim is Claim<Job> => claim?.holder === this.#runtime.lease.holder;
    const shift: Shift = { closing, holds: async () => isMine(await this.#read(key)) };
    let claim = await this.#read(key);
    while (isMine(claim)) {
      const { job, sessionId, revision } = claim;
      if (!closing.aborted) await this.#work(await this.#runtime.openSession({ id: sessionId }), job, shift);
      claim = await this.#update(key, (present) => {
        if (!isMine(present)) return present;
        if (closing.aborted) return { ...present, holder: null };
        return present.revision === revision ? undefined : present;
      });
    }
  }

  #read(key: string): Promise<Claim<Job> | undefined> {
    return this.#runtime.notes().get(this.#prefix + key);
  }

  #update(
    key: string,
    change: (claim: Claim<Job> | undefined) => Claim<Job> | undefined,
  ): Promise<Claim<Job> | undefined> {
    return this.#runtime.notes().update(this.#prefix + key, change);
  }
}
