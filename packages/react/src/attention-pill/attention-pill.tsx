'use client';
import { forwardRef } from 'react';
import { onDemand } from '../primitives/on-demand.tsx';
import { classNames, type Part, type PartProps } from '../primitives/parts.ts';
import type { HiddenTabOptions } from './hidden-tab.tsx';
import type { OtherSessionsOptions } from './other-sessions.tsx';
import { Approvals, Messages } from './pills.tsx';
import { type AttentionOptions, Root } from './root.tsx';

// Both are optional, so only a page that asks for one loads it.
const HiddenTab = /* @__PURE__ */ onDemand(async () => (await import('./hidden-tab.tsx')).HiddenTab);
const OtherSessions = /* @__PURE__ */ onDemand(
  async () => (await import('./other-sessions.tsx')).OtherSessions,
);

type OwnProps = AttentionOptions & HiddenTabOptions & Partial<OtherSessionsOptions>;
export type AttentionPillProps = PartProps<'div', OwnProps>;

const Styled: Part<'div', OwnProps> = /* @__PURE__ */ forwardRef(function AttentionPill(
  { countInTitle, notify, onOpenSession, sessions, className, ...props }: AttentionPillProps,
  ref,
) {
  return (
    // A popover is drawn above every layer, whatever the stacking of the place where it is rendered.
    <Root popover="manual" {...props} className={classNames('cs cs-pills', className)} ref={ref}>
      <Approvals className="cs-pill" />
      <Messages className="cs-pill" />
      {onOpenSession && <OtherSessions className="cs-pill" {...{ onOpenSession, sessions }} />}
      {(countInTitle || notify) && <HiddenTab {...{ countInTitle, notify }} />}
    </Root>
  );
});

const parts = { Root, Messages, Approvals, OtherSessions, HiddenTab };

/**
 * Follows new output while the reader is at the bottom, and says what they are missing while they are not.
 *
 * @example
 * <div ref={scroller}>…</div>
 * <AttentionPill scroller={scroller} countInTitle />
 */
export const AttentionPill: typeof Styled & typeof parts = /* @__PURE__ */ Object.assign(Styled, parts);
