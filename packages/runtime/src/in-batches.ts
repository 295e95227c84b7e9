import { setImmediate as nextTurn } from 'node:timers/promises';

const batchSize = 100;

/** Works on many items at once, so that their commits share a sync, but lets other work in between batches. */
export async function inBatches<Item>(items: readonly Item[], work: (item: Item) => unknown): Promise<void> {
  for (let start = 0; start < items.length; start += batchSize) {
    if (start > 0) await nextTurn();
    await Promise.all(items.slice(start, start + batchSize).map((item) => work(item)));
  }
}
