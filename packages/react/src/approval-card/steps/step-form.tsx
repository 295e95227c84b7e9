'use client';
import { type ComponentType, type ReactNode, useState } from 'react';
import { RichText } from '../../primitives/rich-text.tsx';
import { RuleList } from '../../rules/rule-text.tsx';
import { useStrings } from '../../strings/strings.tsx';
import { type Step, useApprovalCard } from '../card-state.ts';
import { approvalCardStrings } from '../card-strings.ts';
import { reasonLimit } from '../choice-parts.tsx';
import { EditStep } from './edit-step.tsx';
import { NarrowStep } from './narrow-step.tsx';
import { StepFrame } from './step-frame.tsx';
import { approvalStepStrings } from './step-strings.ts';

function ConfirmStep({ offer, more }: Step): ReactNode {
  const t = useStrings(approvalStepStrings);
  const card = useStrings(approvalCardStrings);
  const { remember, decision } = offer;
  const rules = more?.rules ?? offer.rules;
  const plain =
    remember?.match === 'everything' ? 'approvalCard.confirmEverything' : 'approvalCard.confirmOnce';
  return (
    <StepFrame
      title={t('approvalCard.confirmTitle')}
      offer={offer}
      more={{ ...more, confirmed: true }}
      submit={t('approvalCard.confirm')}
      danger
    >
      <p>
        {remember && rules && decision === 'allow' ? (
          <RichText
            fill={(holes) => t('approvalCard.confirmRules', holes)}
            values={{
              rules: <RuleList rules={rules} scope={remember.scope} />,
              scope: card(`approvalCard.scope.${remember.scope}`),
            }}
          />
        ) : (
          t(plain)
        )}
      </p>
    </StepFrame>
  );
}

function ReasonStep({ offer }: Step): ReactNode {
  const t = useStrings(approvalStepStrings);
  const card = useStrings(approvalCardStrings);
  const { choices } = useApprovalCard().approval;
  // Not in the draft, or words that were taken back would go with a later no.
  const [reason, setReason] = useState(useApprovalCard().draft.reason ?? '');
  const [stop, setStop] = useState(!!offer.stop);
  const stopSwitch = !offer.remember && choices.some((choice) => choice.stop) && (
    <label>
      <input type="checkbox" checked={stop} onChange={(event) => setStop(event.target.checked)} />
      {t('approvalCard.alsoStop')}
    </label>
  );
  return (
    <StepFrame
      title={t('approvalCard.reasonTitle')}
      offer={offer}
      more={{ stop: stop || undefined, reason: reason.trim() || undefined }}
      submit={card('approvalCard.deny')}
      aside={stopSwitch}
    >
      <textarea
        dir="auto"
        maxLength={reasonLimit}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
        className="cs-field"
        rows={2}
        aria-label={t('approvalCard.reasonTitle')}
        placeholder={t('approvalCard.reasonHint')}
      />
    </StepFrame>
  );
}

const forms: Record<Step['kind'], ComponentType<Step>> = {
  confirm: ConfirmStep,
  reason: ReasonStep,
  narrow: NarrowStep,
  edit: EditStep,
};

export function StepForm({ step }: { step: Step }): ReactNode {
  const Form = forms[step.kind];
  return <Form {...step} />;
}
