'use client';
import type { ReactNode } from 'react';
import { useSettled } from '../approval-card/use-settled.ts';
import { commonStrings } from '../strings/common-strings.ts';
import { useStrings } from '../strings/strings.tsx';
import { Dialog } from './dialog.tsx';
import { ErrorNote } from './note.tsx';
import { useAction } from './use-action.ts';

export interface ConfirmationProps {
  title: string;
  /** The label of the button that goes ahead. */
  label: string;
  onConfirm(): unknown;
  /** Called when it is declined, and when `onConfirm` has succeeded. */
  onClose(): void;
  children: ReactNode;
}

function Question({ label, onConfirm, onClose, children }: ConfirmationProps): ReactNode {
  const t = useStrings(commonStrings);
  const { run, busy, error } = useAction();
  // The double click that opened it must not also confirm it.
  const settled = useSettled('');
  return (
    <>
      <div className="cs-dialog-body cs-confirmation">
        {children}
        <ErrorNote message={error} />
      </div>
      <div className="cs-dialog-footer">
        <button type="button" className="cs-button" onClick={onClose}>
          {t('common.cancel')}
        </button>
        <button
          type="button"
          className="cs-button"
          data-variant="danger"
          disabled={busy || !settled}
          onClick={async () => (await run(onConfirm)) && onClose()}
        >
          {label}
        </button>
      </div>
    </>
  );
}

/** The second confirmation, for a change that stops the runtime from asking. */
export function Confirmation(props: ConfirmationProps): ReactNode {
  return (
    <Dialog open role="alertdialog" size="small" title={props.title} onClose={props.onClose}>
      <Question {...props} />
    </Dialog>
  );
}
