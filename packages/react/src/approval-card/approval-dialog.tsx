'use client';
import type { ReactNode } from 'react';
import { Dialog } from '../primitives/dialog.tsx';
import { classNames } from '../primitives/parts.ts';
import { useStrings } from '../strings/strings.tsx';
import { type ApprovalCardProps, CardLayout } from './approval-card.tsx';
import { approvalCardStrings } from './card-strings.ts';
import { mayTakeFocus } from './keyboard.ts';
import { styledOutcome } from './outcome.tsx';
import { QuestionRoot } from './root.tsx';
import { useQuestion } from './use-question.ts';

/** The card in a dialog over the window, open while a question waits. Only an answer closes it. */
export function ApprovalDialog({ parts, className, children, ...props }: ApprovalCardProps): ReactNode {
  const t = useStrings(approvalCardStrings);
  const question = useQuestion(props);
  const { approval, outcome } = question;
  const { renderOutcome = styledOutcome } = props;
  // The card tries for itself, but until this dialog is on top, one of the host's may hold focus back.
  function focusCard(dialog: HTMLElement): void {
    const card = dialog.querySelector<HTMLElement>('[data-cs-approval]');
    if (props.autoFocus !== false && card && mayTakeFocus(card)) card.focus();
  }

  return (
    <>
      <Dialog
        open={!!approval}
        title={t('approvalCard.title')}
        className="cs-approval-dialog"
        onOpen={focusCard}
        bare
      >
        <QuestionRoot
          {...props}
          question={question}
          renderOutcome={renderOutcome}
          className={classNames('cs cs-approval', className)}
        >
          <CardLayout parts={parts}>{children}</CardLayout>
        </QuestionRoot>
      </Dialog>
      {outcome && !approval && !props.callId && (
        <div className="cs-approval-toast">{renderOutcome(outcome)}</div>
      )}
    </>
  );
}
