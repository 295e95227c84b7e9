import { setImmediate } from 'node:timers/promises';

const batchSize = 16;

/** Maps a few items at a time, so that open files stay few. Nothing is still running when it throws. */
export async function inBatches<Item, Result>(
  items: readonly Item[],
  map: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += batchSize) {
    // Work that happens to need no I/O would otherwise never let other calls in.
    if (start > 0) await setImmediate();
    for (const outcome of await Promise.allSettled(
      items.slice(start, start + batchSize).map((item) => map(item)),
    )) {
      if (outcome.status === 'rejected') throw outcome.reason;
      results.push(outcome.value);
    }
  }
  return results;
}
