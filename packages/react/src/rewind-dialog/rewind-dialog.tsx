'use client';
import { type ReactNode, useEffect, useRef } from 'react';
import { Dialog } from '../primitives/dialog.tsx';
import { useStrings } from '../strings/strings.tsx';
import { Files } from './files.tsx';
import {
  Checkpoints,
  Confirm,
  Conversation,
  Failure,
  Kept,
  NotCovered,
  Scope,
  Status,
  Undo,
} from './parts.tsx';
import { Root, useRewind } from './root.tsx';
import { rewindDialogStrings } from './strings.ts';
import type { RewindSource } from './use-rewind-state.ts';

export interface RewindDialogProps extends RewindSource {
  open: boolean;
  onClose(): void;
  className?: string;
}

function Footer({ onClose }: Pick<RewindDialogProps, 'onClose'>): ReactNode {
  const { outcome, t } = useRewind();
  const close = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    // The button that was pressed has gone.
    if (outcome) close.current?.focus();
  }, [outcome]);
  return (
    <div className="cs-dialog-footer">
      <Undo className="cs-button" />
      <button
        ref={close}
        type="button"
        className="cs-button"
        data-variant={outcome && 'primary'}
        onClick={({ detail }) => detail < 2 && onClose()}
      >
        {t(outcome ? 'rewindDialog.close' : 'rewindDialog.cancel')}
      </button>
      <Confirm className="cs-button" data-variant="primary" />
    </div>
  );
}

function Styled({ open, onClose, className, ...source }: RewindDialogProps): ReactNode {
  const t = useStrings(rewindDialogStrings);
  return (
    <Dialog open={open} onClose={onClose} title={t('rewindDialog.title')} className={className}>
      <Root key={source.checkpointId} {...source} className="cs-rewind">
        <div className="cs-dialog-body">
          <Checkpoints className="cs-rewind-checkpoints" />
          <Status className="cs-rewind-status" />
          <Scope className="cs-segments" />
          <Files className="cs-rewind-files" />
          <Conversation />
          <Kept />
          <NotCovered className="cs-rewind-limits" />
        </div>
        <Failure className="cs-rewind-failure" />
        <Footer onClose={onClose} />
      </Root>
    </Dialog>
  );
}

const parts = {
  Root,
  Checkpoints,
  Status,
  Scope,
  Files,
  Conversation,
  Kept,
  NotCovered,
  Failure,
  Confirm,
  Undo,
};

/**
 * Shows what going back to a checkpoint would do, does it, and offers to take it back.
 * Render it outside the messages, which a rewind may remove.
 *
 * @example
 * <RewindDialog open={!!checkpointId} checkpointId={checkpointId} onClose={close} />
 */
export const RewindDialog: typeof Styled & typeof parts = /* @__PURE__ */ Object.assign(Styled, parts);
