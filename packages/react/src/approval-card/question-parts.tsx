'use client';
import { type ReactNode, useEffect, useState } from 'react';
import { clockIcon, Icon } from '../primitives/icons.tsx';
import { LongText } from '../primitives/long-text.tsx';
import { ErrorNote, Note } from '../primitives/note.tsx';
import { type Part, part } from '../primitives/parts.ts';
import { VisibleText } from '../primitives/visible-text.tsx';
import { usePhrase, useStrings } from '../strings/strings.tsx';
import { useApprovalCard, useWholeInput } from './card-state.ts';
import { approvalCardStrings } from './card-strings.ts';

/** The runtime's one line. It is a live region, so a new question is announced. */
export const Summary: Part<'div'> = /* @__PURE__ */ part('div', 'summary', function useSummary(props) {
  const { phrase, summary } = useApprovalCard().approval;
  const t = useStrings(approvalCardStrings);
  const say = usePhrase();
  const children = (
    <>
      <span className="cs-sr-only">{t('approvalCard.title')}: </span>
      <bdi>
        <VisibleText text={say(phrase, summary)} />
      </bdi>
    </>
  );
  return { role: 'alert', children, ...props };
});

/** Why it asks. */
export const Because: Part<'p'> = /* @__PURE__ */ part('p', 'because', function useBecause(props) {
  const { phrase, text } = useApprovalCard().approval.because;
  const children = (
    <bdi>
      <VisibleText text={usePhrase()(phrase, text)} />
    </bdi>
  );
  return { children, ...props };
});

/** "1 of 3 waiting", when more than one does. */
export const Queue: Part<'span'> = /* @__PURE__ */ part('span', 'queue', function useQueue(props) {
  const { queue } = useApprovalCard();
  const t = useStrings(approvalCardStrings);
  return queue && queue.count > 1 ? { children: t('approvalCard.queue', queue), ...props } : null;
});

function Expiry({ at }: { at: number }): ReactNode {
  const t = useStrings(approvalCardStrings);
  // Unknown on the server, whose clock would not match at hydration.
  const [seconds, setSeconds] = useState<number>();
  useEffect(() => {
    const tick = (): void => setSeconds(Math.max(0, Math.ceil((at - Date.now()) / 1000)));
    const timer = setInterval(tick, 1000);
    tick();
    return () => clearInterval(timer);
  }, [at]);
  if (seconds === undefined) return null;
  const time = [seconds / 3600, (seconds / 60) % 60, seconds % 60]
    .map((unit) => String(Math.floor(unit)).padStart(2, '0'))
    .join(':')
    .replace(/^(00:)?0?/, '');
  return (
    <span className="cs-chip" role="timer" data-tone={seconds < 60 ? 'warning' : undefined}>
      <Icon path={clockIcon} />
      {t('approvalCard.expires', { time })}
    </span>
  );
}

/** High risk, the subagent that asks, the quorum and the time left. */
export const Badges: Part<'div'> = /* @__PURE__ */ part('div', 'badges', function useBadges(props) {
  const { risk, subagent, quorum, expiresAt } = useApprovalCard().approval;
  const t = useStrings(approvalCardStrings);
  const chip = (text: string, tone?: string): ReactNode => (
    <span className="cs-chip" data-tone={tone}>
      <VisibleText text={text} />
    </span>
  );
  const children = (
    <>
      {risk === 'high' && chip(t('approvalCard.highRisk'), 'danger')}
      {subagent && chip(t('approvalCard.subagent', { name: subagent.name }), 'accent')}
      {quorum &&
        quorum.needed > 1 &&
        chip(t('approvalCard.quorum', { count: quorum.agreed.length, needed: quorum.needed }))}
      {expiresAt && <Expiry at={expiresAt} />}
      {props.children}
    </>
  );
  return { ...props, children };
});

/** What to know before answering: it changed, it will fail, who agreed, why it cannot be answered, what went wrong. */
export const Notices: Part<'div'> = /* @__PURE__ */ part('div', 'notices', function useNotices(props) {
  const { approval, unavailable, agreed, barred, error } = useApprovalCard();
  const { askedAgain, willFail, quorum } = approval;
  const t = useStrings(approvalCardStrings);
  const names = quorum?.agreed.map(({ id, name }) => name ?? id).join(', ');
  const children = (
    <>
      <Note text={askedAgain && t('approvalCard.askedAgain')} tone="warning" />
      <Note text={willFail && t('approvalCard.willFail', { message: willFail })} tone="warning" />
      <Note
        text={names && t(agreed ? 'approvalCard.youAgreed' : 'approvalCard.agreed', { names })}
        role="status"
      />
      <Note
        text={quorum?.notRequester && t(barred ? 'approvalCard.youRequested' : 'approvalCard.notRequester')}
      />
      <Note text={unavailable} role="status" />
      <ErrorNote message={error} />
    </>
  );
  return { children, ...props };
});

function RawCall(): ReactNode {
  const { approval } = useApprovalCard();
  const { input, error } = useWholeInput(approval);
  return (
    <div className="cs-preview-box">
      <code className="cs-preview-title">
        <VisibleText text={approval.tool} />
      </code>
      <LongText className="cs-preview-code" text={error ?? JSON.stringify(input, null, 2) ?? '…'} />
    </div>
  );
}

/** The tool's name and raw input, folded away. */
export const Details: Part<'details'> = /* @__PURE__ */ part(
  'details',
  'details',
  function useDetails(props) {
    const t = useStrings(approvalCardStrings);
    const [open, setOpen] = useState(!!props.open);
    return {
      ...props,
      onToggle(event) {
        props.onToggle?.(event);
        setOpen(event.currentTarget.open);
      },
      children: (
        <>
          <summary>{props.children ?? t('approvalCard.details')}</summary>
          {open && <RawCall />}
        </>
      ),
    };
  },
);
