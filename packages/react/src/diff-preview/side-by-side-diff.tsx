'use client';
import { type ReactNode, useRef, useState } from 'react';
import { useBeforePaint } from '../primitives/use-before-paint.ts';
import { canSplit, useStyleNonce } from './can-split.ts';
import { DiffPreview, type DiffPreviewProps } from './diff-preview.tsx';
import { LazySplitRows } from './lazy-split-rows.tsx';

/** A `DiffPreview` with old and new beside each other. It stays unified where that view would not work. */
export function SideBySideDiff(props: DiffPreviewProps): ReactNode {
  const root = useRef<HTMLDivElement>(null);
  const nonce = useStyleNonce(props.nonce);
  const [possible, setPossible] = useState(false);
  useBeforePaint(() => {
    const element = root.current as HTMLElement;
    const judge = (): void => void canSplit(element, element.offsetWidth, nonce).then(setPossible);
    const observer = new ResizeObserver(judge);
    observer.observe(element);
    judge();
    return () => observer.disconnect();
  }, [nonce]);
  return <DiffPreview {...props} ref={root} splitRows={possible ? LazySplitRows : undefined} />;
}
