'use client';
import type { Answer } from '@countersign/protocol';
import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { focusedElement } from '../../primitives/focus.ts';
import { useStrings } from '../../strings/strings.tsx';
import { useApprovalCard } from '../card-state.ts';
import { isInSight } from '../keyboard.ts';
import type { Offer } from '../offer.ts';
import { approvalStepStrings } from './step-strings.ts';

interface StepFrameProps {
  title: string;
  offer: Offer;
  /** What the answer carries. Undefined while the fields are not fit to send. */
  more: Partial<Answer> | undefined;
  submit: ReactNode;
  /** A control at the start of the row of buttons. */
  aside?: ReactNode;
  danger?: boolean;
  children: ReactNode;
}

/** Not a form element, because the card may stand inside one of the host's. */
export function StepFrame({
  title,
  offer,
  more,
  submit,
  aside,
  danger,
  children,
}: StepFrameProps): ReactNode {
  const t = useStrings(approvalStepStrings);
  const { setStep, choose, can, ready } = useApprovalCard();
  const frame = useRef<HTMLFieldSetElement>(null);
  const id = useId();

  useLayoutEffect(() => {
    // Back comes before the answer, so that a second Enter does not confirm. A slow load takes focus from no one.
    if (!focusedElement()?.matches('body') && !focusedElement()?.contains(frame.current)) return;
    frame.current?.querySelector<HTMLElement>('textarea, [type=text], [data-cs-choice]')?.focus();
  }, []);

  return (
    <fieldset
      ref={frame}
      className="cs cs-approval-step"
      aria-labelledby={`${id}title`}
      aria-describedby={danger ? `${id}body` : undefined}
      data-tone={danger ? 'danger' : undefined}
      onKeyDown={(event) => {
        const field = (event.target as Element).matches('textarea, input');
        const line = (event.target as Element).matches('input');
        if (event.key !== 'Enter' || event.nativeEvent.isComposing || !field) return;
        if (!line && !event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        if (more && !event.repeat && isInSight(event.currentTarget)) choose(offer, more);
      }}
    >
      <b id={`${id}title`}>{title}</b>
      <div id={`${id}body`} className="cs-approval-step-body">
        {children}
      </div>
      <div className="cs-approval-step-buttons">
        {aside}
        <button type="button" className="cs-button" data-cs-choice="back" onClick={() => setStep(undefined)}>
          {t('approvalCard.back')}
        </button>
        <button
          type="button"
          className="cs-button"
          data-variant={danger ? 'danger' : 'primary'}
          data-cs-choice="submit"
          data-key="y"
          aria-disabled={!ready || undefined}
          disabled={!more || !can(offer)}
          onClick={(event) => event.detail < 2 && choose(offer, more)}
        >
          {submit}
        </button>
      </div>
    </fieldset>
  );
}
