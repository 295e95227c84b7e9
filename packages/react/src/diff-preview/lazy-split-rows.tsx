'use client';
import type { DiffRow } from '@countersign/protocol';
import type { ComponentType } from 'react';
import { onDemand } from '../primitives/on-demand.tsx';

export const LazySplitRows: ComponentType<{ rows: DiffRow[] }> = /* @__PURE__ */ onDemand(
  async () => (await import('./split-rows.tsx')).SplitRows,
);
