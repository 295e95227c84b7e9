'use client';
import { type ReactNode, useEffect, useState } from 'react';
import { Dialog } from '../primitives/dialog.tsx';
import { canSplit, useStyleNonce } from './can-split.ts';
import { Counts, nameOf } from './file-title.tsx';
import { LazySplitRows } from './lazy-split-rows.tsx';
import { Root, useDiff } from './root.tsx';
import { Viewport } from './viewport.tsx';

interface FullScreenDiffProps {
  opener: HTMLElement;
  onClose(): void;
}

export function FullScreenDiff({ opener, onClose }: FullScreenDiffProps): ReactNode {
  const diff = useDiff();
  const { files, loadRows, hunks, onHunksChange, disabled, whole, sideBySide = true, t } = diff;
  const nonce = useStyleNonce(diff.nonce);
  const [offered, setOffered] = useState<boolean>();
  const [split, setSplit] = useState(sideBySide && !!diff.splitRows);
  useEffect(() => {
    if (sideBySide) canSplit(opener, window.innerWidth, nonce).then(setOffered);
  }, [sideBySide, opener, nonce]);
  const actions = (
    <>
      <span className="cs-diff-counts" data-side-by-side={offered}>
        <Counts />
      </span>
      {offered && (
        <span className="cs-diff-switch">
          {(['unified', 'split'] as const).map((view) => (
            <button
              key={view}
              type="button"
              className="cs-button"
              data-variant="ghost"
              data-size="small"
              aria-pressed={split === (view === 'split')}
              onClick={() => setSplit(view === 'split')}
            >
              {t(`diffPreview.${view}`)}
            </button>
          ))}
        </span>
      )}
    </>
  );
  return (
    // React bubbles keys out of a portal, and a card that lies covered must not take them for an answer.
    // biome-ignore lint/a11y/noStaticElementInteractions: it only holds keys back
    <span hidden onKeyDown={(event) => event.key !== 'Tab' && event.stopPropagation()}>
      <Dialog open size="full" title={nameOf(diff)} actions={actions} onClose={onClose}>
        <Root
          {...{ files, loadRows, hunks, onHunksChange, disabled, whole, nonce }}
          className="cs-diff"
          fill
          splitRows={split ? LazySplitRows : undefined}
        >
          <Viewport />
        </Root>
      </Dialog>
    </span>
  );
}
