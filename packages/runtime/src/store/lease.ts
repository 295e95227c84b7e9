import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { realPathOf } from '../workspace/location.ts';
import type { Store } from './store.ts';

function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/**
 * This runtime's claim to the calls that it carries. It decides only when another may take over. What keeps an
 * effect from happening twice is the revision of the call, so a lease that lapses by mistake does no harm.
 */
export class Lease {
  readonly holder: string = randomUUID();
  /** Another runtime was alive when the leases were last read. */
  hasPeers = false;
  /** Process ids mean something only within one machine and one namespace. */
  readonly #machine = `${hostname()} ${realPathOf('/proc/self/ns/pid').split('/').at(-1)}`;
  readonly #store: Store;
  readonly #durationMs: number;
  #renewedAt = 0;

  constructor(store: Store, durationMs: number) {
    this.#store = store;
    this.#durationMs = durationMs;
  }

  async renew(): Promise<void> {
    const now = Date.now();
    if (now - this.#renewedAt < this.#durationMs / 3) return;
    await this.#store.commit(async (tx) => {
      await tx.run('DELETE FROM leases WHERE holder = ? OR until < ?', this.holder, now);
      const until = Date.now() + this.#durationMs;
      await tx.run('INSERT INTO leases VALUES (?, ?, ?, ?)', this.holder, this.#machine, process.pid, until);
    });
    this.#renewedAt = now;
  }

  async liveHolders(): Promise<Set<string>> {
    const leases = await this.#store.all<{ holder: string; machine: string; pid: number }>(
      'SELECT holder, machine, pid FROM leases WHERE until >= ?',
      Date.now(),
    );
    const live = leases.filter(({ machine, pid }) => machine !== this.#machine || processExists(pid));
    this.hasPeers = live.some(({ holder }) => holder !== this.holder);
    return new Set(live.map(({ holder }) => holder));
  }

  async release(): Promise<void> {
    await this.#store.commit(async (tx) => tx.run('DELETE FROM leases WHERE holder = ?', this.holder));
  }
}
