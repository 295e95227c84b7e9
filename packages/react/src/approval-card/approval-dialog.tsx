'use client';
import type { ReactNode } from 'react';
import { Dialog } from '../primitives/dialog.tsx';
import { classNames } from '../primitives/parts.ts';
import { useStrings } from '../strings/strings.tsx';
import { type ApprovalCardProps, CardLayout } from './approval-card.tsx';
import { approvalCardStrings } from './card-strings.ts';
import { styledOutcome } from './outcome.tsx';
import { QuestionRoot } from './root.tsx';
import { useQuestion } from './use-question.ts';

/** The card in a dialog over the window, open while a question waits. Only an answer closes it. */
export function ApprovalDialog({ parts, className, children, ...props }: ApprovalCardProps): ReactNode {
  const t = useStrings(approvalCardStrings);
  const question = useQuestion(props);
  const { approval, outcome } = question;
  const { renderOutcome = styledOutcome } = props;
  return (
    <>
      {/* Focus is left to the card, which knows not to take it from someone who is typing. */}
      <Dialog
        open={!!approval}
        title={t('approvalCard.title')}
        className="cs-approval-dialog"
        takeFocus={false}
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
