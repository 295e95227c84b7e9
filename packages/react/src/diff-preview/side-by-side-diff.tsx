'use client';
import { type ReactNode, useRef, useState } from 'react';
import { canInjectStyles, pageNonce } from './can-inject-styles.ts';
import { DiffPreview, type DiffPreviewProps } from './diff-preview.tsx';
import { LazySplitRows } from './lazy-split-rows.tsx';
import { useBeforePaint } from './use-window.ts';

/** A `DiffPreview` with old and new beside each other. It stays unified where that view cannot be styled. */
export function SideBySideDiff(props: DiffPreviewProps): ReactNode {
  const root = useRef<HTMLDivElement>(null);
  const [possible, setPossible] = useState(false);
  useBeforePaint(() => {
    setPossible(!!root.current && canInjectStyles(root.current, props.nonce ?? pageNonce()));
  }, [props.nonce]);
  return <DiffPreview {...props} ref={root} splitRows={possible ? LazySplitRows : undefined} />;
}
