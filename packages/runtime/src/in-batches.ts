import { setImmediate } from 'node:timers/promises';

/** The size of a batch whose items each hold a file open. */
export const openFiles = 16;

/**
 * Works on many items at once, so that their commits share a sync, but lets other work in between batches. Nothing
 * is still running when it throws.
 */
export async function inBatches<Item, Result>(
  items: readonly Item[],
  map: (item: Item) => Result | Promise<Result>,
  batchSize = 100,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += batchSize) {
    // Work that happens to need no I/O would otherwise never let other calls in.
    if (start > 0) await setImmediate();
    for (const outcome of await Promise.allSettled(
      items.slice(start, start + batchSize).map(async (item) => map(item)),
    )) {
      if (outcome.status === 'rejected') throw outcome.reason;
      results.push(outcome.value);
    }
  }
  return results;
}
