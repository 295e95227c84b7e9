import { CountersignError } from '../countersign-error.ts';

/** Counts what each principal does within the present period. */
export class RateLimit {
  readonly #limit: number;
  readonly #periodMs: number;
  readonly #what: string;
  readonly #counts = new Map<string, number>();
  #period = 0;

  constructor(limit: number, periodMs: number, what: string) {
    this.#limit = limit;
    this.#periodMs = periodMs;
    this.#what = what;
  }

  take(principalId: string): void {
    const period = Math.floor(performance.now() / this.#periodMs);
    if (period !== this.#period) this.#counts.clear();
    this.#period = period;
    const count = (this.#counts.get(principalId) ?? 0) + 1;
    this.#counts.set(principalId, count);
    if (count > this.#limit) {
      throw new CountersignError('rate-limited', `More than ${this.#limit} ${this.#what}. Slow down.`, {
        retryable: true,
      });
    }
  }
}
