'use client';
import type { ReactNode } from 'react';
import { banIcon, checkIcon, Icon } from '../primitives/icons.tsx';
import { VisibleText } from '../primitives/visible-text.tsx';
import { usePhrase, useStrings } from '../strings/strings.tsx';
import { approvalCardStrings } from './card-strings.ts';
import type { Outcome } from './use-question.ts';

export function OutcomeText({ outcome }: { outcome: Outcome }): ReactNode {
  const t = useStrings(approvalCardStrings);
  const say = usePhrase();
  const { status, decision, phrase, summary = '' } = outcome;
  const verdict = decision?.verdict === 'allow' ? 'allowed' : 'denied';
  const unanswered = status === 'expired' ? 'expired' : 'withdrawn';
  const decided = verdict === 'allowed' || status === 'denied';
  const name = decision?.by?.name ?? decision?.by?.id;
  const key = decided ? (`${verdict}${name ? 'By' : ''}` as const) : unanswered;
  return (
    <>
      <b>
        <VisibleText text={t(`approvalCard.${key}`, { name: name ?? '' })} />
      </b>{' '}
      <bdi>
        <VisibleText text={say(phrase, summary)} />
      </bdi>
    </>
  );
}

export function styledOutcome(outcome: Outcome): ReactNode {
  const verdict = outcome.decision?.verdict;
  return (
    <p
      role="status"
      className="cs cs-surface cs-approval-outcome"
      data-cs-part="outcome"
      data-verdict={verdict}
    >
      <Icon path={verdict === 'allow' ? checkIcon : banIcon} />
      <OutcomeText outcome={outcome} />
    </p>
  );
}
