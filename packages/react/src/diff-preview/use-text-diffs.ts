'use client';
import type { TextChange } from '@countersign/diff/texts';
import type { DiffFile } from '@countersign/protocol';
import { useEffect, useState } from 'react';
import type { LoadRows } from './row-store.ts';

export interface DiffSource {
  files: readonly DiffFile[];
  /** Left out while the code that compares is on its way. */
  loadRows?: LoadRows;
}

const fields = ['path', 'oldPath', 'before', 'after'] as const;

/** Compares texts in the page, with code that loads on first use. Until then the files have names only. */
export function useTextDiffs(given: readonly TextChange[]): DiffSource {
  // An inline array is new on every render, and that is no reason to compare again.
  const [changes, setChanges] = useState(given);
  const same = (change: TextChange, index: number): boolean =>
    fields.every((field) => change[field] === changes[index]?.[field]);
  if (given.length !== changes.length || !given.every(same)) setChanges(given);

  const [source, setSource] = useState<DiffSource>();
  useEffect(() => {
    if (changes.length === 0) return setSource(undefined);
    let current = true;
    import('@countersign/diff/texts')
      .then(({ TextDiffs }): DiffSource => {
        const diffs = new TextDiffs();
        return { files: changes.map((change) => diffs.add(change)), loadRows: (input) => diffs.rows(input) };
      })
      .catch((error): DiffSource => ({ files: named(changes), loadRows: () => Promise.reject(error) }))
      .then((loaded) => current && setSource(loaded));
    return () => {
      current = false;
    };
  }, [changes]);
  return source ?? { files: named(changes) };
}

function named(changes: readonly TextChange[]): DiffFile[] {
  return changes.map(({ path }) => ({ path, status: 'modified', before: null, after: null }));
}
