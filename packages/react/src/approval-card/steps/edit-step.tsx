'use client';
import { type ReactNode, useState } from 'react';
import { VisibleText } from '../../primitives/visible-text.tsx';
import { useStrings } from '../../strings/strings.tsx';
import { type Step, useApprovalCard, useWholeInput } from '../card-state.ts';
import { approvalCardStrings } from '../card-strings.ts';
import type { Offer } from '../offer.ts';
import { fieldsOf, inputOf, parseField } from './input-fields.ts';
import { StepFrame } from './step-frame.tsx';
import { approvalStepStrings } from './step-strings.ts';

const mostRows = 12;

function InputEditor({ offer, input }: { offer: Offer; input: unknown }): ReactNode {
  const t = useStrings(approvalStepStrings);
  const card = useStrings(approvalCardStrings);
  const [fields, setFields] = useState(() => fieldsOf(input));
  const edited = inputOf(fields);
  const changed = edited !== undefined && JSON.stringify(edited) !== JSON.stringify(input);
  return (
    <StepFrame
      title={t('approvalCard.editTitle')}
      offer={offer}
      more={changed ? { input: edited } : undefined}
      submit={card('approvalCard.allowEdited')}
    >
      <p className="cs-muted">{t('approvalCard.editHint')}</p>
      {fields.map((field, index) => {
        const invalid = parseField(field) === undefined;
        return (
          <label key={field.name ?? ''} className="cs-approval-input">
            <span>
              <VisibleText text={field.name ?? t('approvalCard.input')} />
              {invalid && <span role="alert">{t('approvalCard.invalidJson')}</span>}
            </span>
            <textarea
              className="cs-field cs-mono"
              dir="ltr"
              spellCheck={false}
              autoCapitalize="off"
              rows={field.text.split('\n', mostRows).length}
              aria-invalid={invalid}
              value={field.text}
              onChange={(event) => setFields(fields.with(index, { ...field, text: event.target.value }))}
            />
          </label>
        );
      })}
    </StepFrame>
  );
}

export function EditStep({ offer }: Step): ReactNode {
  const t = useStrings(approvalStepStrings);
  const card = useStrings(approvalCardStrings);
  const { input, error } = useWholeInput(useApprovalCard().approval);
  if (input !== undefined) return <InputEditor offer={offer} input={input} />;
  return (
    <StepFrame
      title={t('approvalCard.editTitle')}
      offer={offer}
      more={undefined}
      submit={card('approvalCard.allowEdited')}
    >
      <p className="cs-muted">{error ?? '…'}</p>
    </StepFrame>
  );
}
