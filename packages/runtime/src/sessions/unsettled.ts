import { setTimeout as delay } from 'node:timers/promises';

const patienceMs = 1000;

/**
 * Work that is about to open or close a question. Listing the questions waits for it briefly, so that a program
 * that makes a call, or grants a rule, and then looks, sees what came of it.
 */
export class Unsettled {
  readonly #work = new Set<object>();

  /** Gives the function that says that the work has settled. */
  begin(): () => void {
    const work = {};
    this.#work.add(work);
    return () => void this.#work.delete(work);
  }

  async settled(): Promise<void> {
    const deadline = Date.now() + patienceMs;
    // Work hands on to other work at most twice: a new rule frees a call, which is then planned again.
    for (let round = 0; round < 3; round++) {
      const begun = [...this.#work];
      while (begun.some((work) => this.#work.has(work)) && Date.now() < deadline) await delay(1);
    }
  }
}
