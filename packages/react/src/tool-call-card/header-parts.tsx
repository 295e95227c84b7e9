'use client';
import type { Status as CallStatus } from '@countersign/protocol';
import type { MouseEvent, ReactNode } from 'react';
import {
  alertIcon,
  banIcon,
  checkIcon,
  clockIcon,
  closeIcon,
  Icon,
  spinnerIcon,
  stopIcon,
} from '../primitives/icons.tsx';
import { composeHandlers, type Part, type PartProps, part } from '../primitives/parts.ts';
import { triggerProps } from '../primitives/use-disclosure.ts';
import { VisibleText } from '../primitives/visible-text.tsx';
import { useLocale, usePhrase } from '../strings/strings.tsx';
import { deciderKey } from './decider.ts';
import { exitCodeOf } from './results/command-result.tsx';
import { useToolCall } from './root.tsx';

const looks: Record<CallStatus, [icon: string, tone?: string]> = {
  planning: [spinnerIcon],
  waiting: [clockIcon, 'warning'],
  running: [spinnerIcon, 'accent'],
  done: [checkIcon, 'success'],
  failed: [closeIcon, 'danger'],
  denied: [banIcon, 'danger'],
  cancelled: [stopIcon],
  'timed-out': [clockIcon, 'danger'],
  expired: [clockIcon],
  unknown: [alertIcon, 'warning'],
};

export const Trigger: Part<'button'> = /* @__PURE__ */ part('button', 'trigger', function useTrigger(props) {
  return triggerProps(useToolCall(), props);
});

/** An icon, named by the status. */
export const Status: Part<'span'> = /* @__PURE__ */ part('span', 'status', function useStatus(props) {
  const { call, t } = useToolCall();
  const [icon, tone] =
    call.status === 'done' && exitCodeOf(call) ? [alertIcon, 'warning'] : looks[call.status];
  return {
    role: 'img',
    'aria-label': t(`toolCallCard.${call.status}`),
    'data-tone': tone,
    children: <Icon path={icon} className={icon === spinnerIcon ? 'cs-spin' : undefined} />,
    ...props,
  };
});

export const Summary: Part<'bdi'> = /* @__PURE__ */ part('bdi', 'summary', function useSummary(props) {
  const { phrase, summary, tool } = useToolCall().call;
  return { children: <VisibleText text={usePhrase()(phrase, summary ?? tool)} />, ...props };
});

/** Who allowed or denied it, or which kind of rule did. */
export const Decision: Part<'span'> = /* @__PURE__ */ part('span', 'decision', function useDecision(props) {
  const { call, userId, t } = useToolCall();
  const { by, verdict } = call.decision ?? {};
  const key = deciderKey(call.decision, userId) ?? (call.status === 'denied' && 'toolCallCard.denied');
  if (!key || call.status === 'expired') return null;
  const children = <VisibleText text={t(key, { name: by?.name ?? by?.id ?? '' })} />;
  return { 'data-verdict': verdict, children, ...props };
});

/** What sets this call apart: its subagent, a person's changes to it, and an end other than success. */
export const Badges: Part<'span'> = /* @__PURE__ */ part('span', 'badges', function useBadges(props) {
  const { call, t } = useToolCall();
  const { status, subagent, decision, result } = call;
  const code = exitCodeOf(call);
  const chip = (text: string, tone?: string): ReactNode => (
    <span key={text} className="cs-chip" data-tone={tone}>
      <VisibleText text={text} />
    </span>
  );
  const children = [
    subagent && chip(t('toolCallCard.subagent', { name: subagent.name }), 'accent'),
    decision?.hunks && chip(t('toolCallCard.hunks', { count: decision.hunks.length })),
    decision?.edited && chip(t('toolCallCard.edited')),
    decision?.trial && chip(t('toolCallCard.trial')),
    result?.receipt?.cached && chip(t('toolCallCard.cached')),
    call.undo === 'done' && chip(t('toolCallCard.undone')),
    code && chip(t('toolCallCard.exitCode', { code }), 'warning'),
    !['planning', 'running', 'done', 'denied'].includes(status) &&
      chip(t(`toolCallCard.${status}`), looks[status][1]),
  ].filter(Boolean);
  return children.length > 0 ? { children, ...props } : null;
});

/** How long it ran, when that was a second or more. */
export const Duration: Part<'span'> = /* @__PURE__ */ part('span', 'duration', function useDuration(props) {
  const receipt = useToolCall().call.result?.receipt;
  const locale = useLocale() ?? 'en';
  const seconds = receipt?.startedAt ? (receipt.endedAt - receipt.startedAt) / 1000 : 0;
  if (seconds < 1) return null;
  const children = seconds.toLocaleString(locale, {
    style: 'unit',
    unit: 'second',
    unitDisplay: 'narrow',
    maximumFractionDigits: seconds < 10 ? 1 : 0,
  });
  return { children, ...props };
});

function useActionProps(name: 'cancel' | 'undo', props: PartProps<'button'>): PartProps<'button'> | null {
  const { [name]: act, disabled, t } = useToolCall();
  if (!act) return null;
  // An answered card shrinks, which can bring this button under the second half of a double click.
  const onClick = (event: MouseEvent): unknown => event.detail < 2 && act();
  return {
    type: 'button',
    disabled,
    children: t(`toolCallCard.${name}`),
    ...props,
    onClick: composeHandlers(props.onClick, onClick),
  };
}

export const Cancel: Part<'button'> = /* @__PURE__ */ part('button', 'cancel', function useCancel(props) {
  return useActionProps('cancel', props);
});

export const Undo: Part<'button'> = /* @__PURE__ */ part('button', 'undo', function useUndo(props) {
  return useActionProps('undo', props);
});
