'use client';
import { type ReactNode, useState } from 'react';
import { commonStrings } from '../strings/common-strings.ts';
import { useStrings } from '../strings/strings.tsx';

const batchSize = 100;

export interface BatchedProps<Item> {
  items: readonly Item[];
  children(shown: readonly Item[]): ReactNode;
}

/** Draws a long list a batch at a time, so that thousands of items cost no more than a hundred. */
export function Batched<Item>({ items, children }: BatchedProps<Item>): ReactNode {
  const t = useStrings(commonStrings);
  const [limit, setLimit] = useState(batchSize);
  const count = Math.min(batchSize, items.length - limit);
  return (
    <>
      {children(items.slice(0, limit))}
      {count > 0 && (
        <button type="button" className="cs-link cs-show-more" onClick={() => setLimit(limit + batchSize)}>
          {t('common.showMore', { count })}
        </button>
      )}
    </>
  );
}
