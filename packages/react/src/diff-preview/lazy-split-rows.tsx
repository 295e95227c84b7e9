'use client';
import type { DiffRow } from '@countersign/protocol';
import { lazy, type ReactNode, Suspense } from 'react';

const SplitRows = /* @__PURE__ */ lazy(() => import('./split-rows.tsx'));

export function LazySplitRows({ rows }: { rows: DiffRow[] }): ReactNode {
  return (
    <Suspense>
      <SplitRows rows={rows} />
    </Suspense>
  );
}
