'use client';
import { approvalOf } from '@countersign/protocol/view';
import { forwardRef, useEffect, useRef } from 'react';
import { ApprovalCard, type ApprovalCardProps } from '../approval-card/index.ts';
import { mayTakeFocus } from '../approval-card/keyboard.ts';
import { focusedElement } from '../primitives/focus.ts';
import { chevronRightIcon, Icon } from '../primitives/icons.tsx';
import { classNames, type Part, type PartProps, useComposedRef } from '../primitives/parts.ts';
import { useCall } from '../provider/hooks.ts';
import { useOptionalClient } from '../provider/provider.tsx';
import { Because, Content, Input, Notices, Reason, Result } from './body-parts.tsx';
import { Badges, Cancel, Decision, Duration, Status, Summary, Trigger, Undo } from './header-parts.tsx';
import { Root, type ToolCallOptions } from './root.tsx';

export interface OwnProps extends ToolCallOptions {
  /** Props for the `ApprovalCard` that stands here while the call waits, or false if it is asked elsewhere. */
  approval?: Omit<ApprovalCardProps, 'callId' | 'approval'> | false;
}
export type ToolCallCardProps = PartProps<'div', OwnProps>;

/** An answered card drops the focus. The next question in sight takes it, as it would in one card's queue. */
function useFocusHandover(asking: boolean, card: { current: HTMLElement | null }): void {
  const asked = useRef(false);
  useEffect(() => {
    if (asked.current && !asking && focusedElement() === document.body) {
      const root = card.current?.getRootNode() as ParentNode | undefined;
      const cards = [...(root?.querySelectorAll<HTMLElement>('[data-cs-approval]') ?? [])];
      cards.find(mayTakeFocus)?.focus({ preventScroll: true });
    }
    asked.current = asking;
  }, [asking, card]);
}

const Styled: Part<'div', OwnProps> = /* @__PURE__ */ forwardRef(function ToolCallCard(
  { approval = {}, className, children, ...props }: ToolCallCardProps,
  forwarded,
) {
  const client = useOptionalClient();
  const known = useCall(props.callId);
  const call = props.call ?? known;
  const asking = !!call?.approval && approval && !!(client || approval.onAnswer);
  const card = useRef<HTMLDivElement>(null);
  const ref = useComposedRef(forwarded, card);
  useFocusHandover(asking && approval.autoFocus !== false, card);
  if (asking) {
    const question = props.call ? { approval: approvalOf(call) } : { callId: call.id };
    const { id, style, loadRows } = props;
    return <ApprovalCard {...{ id, style, loadRows, className }} {...approval} {...question} ref={ref} />;
  }
  return (
    <Root key={call?.id} {...props} className={classNames('cs cs-surface cs-call', className)} ref={ref}>
      <div className="cs-call-header">
        <Trigger className="cs-disclosure cs-call-trigger">
          <Status className="cs-call-status" />
          <span className="cs-call-line">
            <Summary className="cs-call-summary" />
            <span className="cs-call-facts">
              <Badges className="cs-call-badges" />
              <Decision />
              <Duration />
            </span>
          </span>
          <Icon path={chevronRightIcon} className="cs-call-chevron cs-flip" />
        </Trigger>
        <Cancel className="cs-button" data-size="small" />
        <Undo className="cs-button" data-size="small" />
      </div>
      <Reason className="cs-call-reason" />
      <Notices className="cs-call-notices" />
      <Content className="cs-call-content">
        <Result className="cs-call-result" />
        {children && <div data-cs-host="">{children}</div>}
        <div className="cs-call-footer">
          <Input className="cs-call-input" />
          <Because />
        </div>
      </Content>
    </Root>
  );
});

const parts = {
  Root,
  Trigger,
  Status,
  Summary,
  Badges,
  Decision,
  Duration,
  Cancel,
  Undo,
  Reason,
  Notices,
  Content,
  Result,
  Because,
  Input,
};

/**
 * One call, from its question to its result.
 *
 * @example
 * <ToolCallCard callId={item.id} />
 * <ToolCallCard call={call} output={printedSoFar} onCancel={cancel} />   // no server
 */
export const ToolCallCard: typeof Styled & typeof parts = /* @__PURE__ */ Object.assign(Styled, parts);
