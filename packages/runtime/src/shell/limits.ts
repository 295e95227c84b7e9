import { setImmediate } from 'node:timers/promises';

/** A command past one of these asks, whatever is allowed: the rest of it could use any file. */
export const limits = {
  parts: 500,
  words: 2000,
  /** Of nodes in the syntax tree. */
  depth: 100,
  /** Of all the globs in one part. */
  matches: 10_000,
  /** The guarded files that one part comes upon. */
  guarded: 200,
  /** A unit is about one directory entry. */
  work: 300_000,
};

export class TooLarge extends Error {}

const sliceMs = 5;

/** What is left of the work that one command may cost. */
export class Budget {
  #left = limits.work;
  #pausedAt = performance.now();

  async spend(units: number): Promise<void> {
    this.#left -= units;
    if (this.#left < 0) throw new TooLarge();
    await this.pause();
  }

  /** Gives way to the event loop now and then. */
  async pause(): Promise<void> {
    if (performance.now() - this.#pausedAt < sliceMs) return;
    await setImmediate();
    this.#pausedAt = performance.now();
  }
}

/** The parser reads on to the end of a substitution once for each that lies around it, and cannot be paused. */
export function checkNesting(script: string): void {
  let depth = 0;
  for (const [mark] of script.matchAll(/[$<>][({]|[)}]/g)) {
    depth = mark.length === 2 ? depth + 1 : Math.max(0, depth - 1);
    if (depth > limits.depth) throw new TooLarge();
  }
}
