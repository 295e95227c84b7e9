import { CountersignError } from '../countersign-error.ts';

/** Counts each principal's requests within the present second. */
export class RateLimit {
  readonly #perSecond: number;
  readonly #counts = new Map<string, number>();
  #second = 0;

  constructor(perSecond: number) {
    this.#perSecond = perSecond;
  }

  take(principalId: string): void {
    const second = Math.floor(performance.now() / 1000);
    if (second !== this.#second) this.#counts.clear();
    this.#second = second;
    const count = (this.#counts.get(principalId) ?? 0) + 1;
    this.#counts.set(principalId, count);
    if (count > this.#perSecond) {
      throw new CountersignError(
        'rate-limited',
        `More than ${this.#perSecond} requests in a second. Slow down.`,
        { retryable: true },
      );
    }
  }
}
