import { within } from '../within.ts';
import type { SessionCore } from './session-core.ts';

const disposalMs = 10_000;

/** What a session has open in this process, such as its background tasks. It stays in memory while it has any. */
export class Resources {
  readonly #core: SessionCore;
  readonly #open = new Map<string, AsyncDisposable>();
  readonly #disposals = new Set<Promise<void>>();

  constructor(core: SessionCore) {
    this.#core = core;
  }

  has(key: string): boolean {
    return this.#open.has(key);
  }

  use<Resource extends AsyncDisposable>(key: string, create: () => Resource): Resource {
    if (!this.#open.has(key)) this.#open.set(key, create());
    this.#core.runtime.sessions.inUse.add(this);
    return this.#open.get(key) as Resource;
  }

  dispose(key: string): void {
    const { runtime } = this.#core;
    const resource = this.#open.get(key);
    this.#open.delete(key);
    if (this.#open.size === 0) runtime.sessions.inUse.delete(this);
    const disposal: Promise<void> = runtime
      .inBackground('Cleaning up after a session', () =>
        within(disposalMs, resource?.[Symbol.asyncDispose]()),
      )
      .then(() => void this.#disposals.delete(disposal));
    this.#disposals.add(disposal);
  }

  /** Also waits for those that are being disposed of already. */
  async disposeAll(): Promise<void> {
    for (const key of [...this.#open.keys()]) this.dispose(key);
    await Promise.all(this.#disposals);
  }
}
