import type { Result } from '@countersign/protocol';
import { stillOpen } from '../calls/unrecorded.ts';
import { copyJson } from '../json.ts';

export interface Waiter {
  inputBytes: number;
  /** Undefined means that another process recorded the call first, so the caller must look again. */
  tell(result: Result | undefined, requestHash?: string): void;
}

/** A client that gives up and calls again leaves a waiter behind each time. */
const maxWaitersOfCall = 1000;
const longestTimer = 2 ** 31 - 1;

/** The callers of one session that await the end of a call. */
export class Waiters {
  inputBytes = 0;
  readonly #ofCall = new Map<string, Set<Waiter>>();
  /** Keeps the process alive, and these waiters and their session in memory, for as long as anyone waits. */
  #anchor: NodeJS.Timeout | undefined;

  has(callId: string): boolean {
    return this.#ofCall.has(callId);
  }

  callIds(): string[] {
    return [...this.#ofCall.keys()];
  }

  /** Gives the function that tells this waiter alone that the call goes on without it, and why. */
  add(callId: string, waiter: Waiter): (why: string) => void {
    const waiters = this.#ofCall.getOrInsert(callId, new Set()).add(waiter);
    this.inputBytes += waiter.inputBytes;
    this.#anchor ??= setInterval(() => this, longestTimer);
    if (waiters.size > maxWaitersOfCall) {
      const [oldest = waiter] = waiters;
      this.#dismiss(callId, oldest, 'Too many repeats of this call are waiting.');
    }
    return (why) => this.#dismiss(callId, waiter, why);
  }

  tell(callId: string, result: Result | undefined, requestHash?: string): void {
    for (const [index, waiter] of [...(this.#ofCall.get(callId) ?? [])].entries()) {
      this.#remove(callId, waiter);
      waiter.tell(index === 0 ? result : copyJson(result), requestHash);
    }
  }

  #dismiss(callId: string, waiter: Waiter, message: string): void {
    this.#remove(callId, waiter);
    waiter.tell(stillOpen({ code: 'still-waiting', message }));
  }

  #remove(callId: string, waiter: Waiter): void {
    const waiters = this.#ofCall.get(callId);
    if (waiters?.delete(waiter)) this.inputBytes -= waiter.inputBytes;
    if (waiters?.size === 0) this.#ofCall.delete(callId);
    if (this.#ofCall.size > 0) return;
    clearInterval(this.#anchor);
    this.#anchor = undefined;
  }
}
