'use client';
import type { Approval } from '@countersign/protocol';
import { forwardRef, type ReactNode, useEffect, useRef } from 'react';
import { focusedElement } from '../primitives/focus.ts';
import { onDemand } from '../primitives/on-demand.tsx';
import { type PartProps, useComposedRef } from '../primitives/parts.ts';
import { useStrings } from '../strings/strings.tsx';
import { type CardOptions, cardContext, useCardState } from './card-state.ts';
import { approvalCardStrings } from './card-strings.ts';
import { handleKey, mayTakeFocus } from './keyboard.ts';
import { OutcomeText } from './outcome.tsx';
import { type Outcome, type Question, type QuestionProps, useQuestion } from './use-question.ts';

const StepForm = /* @__PURE__ */ onDemand(async () => (await import('./steps/step-form.tsx')).StepForm);

export interface ApprovalRootOptions extends QuestionProps, CardOptions {
  /** Take focus on appearing, unless someone is typing. On by default. */
  autoFocus?: boolean;
  /** Draws what became of a question that was not answered here. */
  renderOutcome?(outcome: Outcome): ReactNode;
}
export type ApprovalRootProps = PartProps<'div', ApprovalRootOptions>;

type AskingProps = ApprovalRootProps & { approval: Approval; question: Question };

/** Mounted anew for each question, so that nothing typed, ticked or pressed carries over to the next. */
const Asking = /* @__PURE__ */ forwardRef<HTMLDivElement, AskingProps>((props, forwarded) => {
  const {
    approval,
    question,
    flow,
    onEscape,
    previews,
    loadRows,
    autoFocus = true,
    children,
    ...rest
  } = props;
  const { callId, onAnswer, onCancel, onTrial, unavailable, queue, renderOutcome, ...element } = rest;
  const state = useCardState(approval, question, { flow, onEscape, previews, loadRows });
  const card = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const opener = focusedElement();
    if (!autoFocus || !card.current || !mayTakeFocus(card.current)) return;
    card.current.focus({ preventScroll: true });
    return () => {
      if (focusedElement() === document.body) (opener as HTMLElement | null)?.focus({ preventScroll: true });
    };
  }, [autoFocus]);

  // Leaving a form returns to the choice that opened it, so that Enter after a no is not a yes.
  const origin = state.step && (state.step.offer.menu ?? state.step.offer.id);
  useEffect(() => {
    const element = card.current;
    if (!origin || !element) return;
    // The choices have just gone, and the form may still be loading.
    if (focusedElement() === document.body) element.focus({ preventScroll: true });
    return () => {
      if (focusedElement() !== document.body && focusedElement() !== element) return;
      element.querySelector<HTMLElement>(`[data-cs-choice="${CSS.escape(origin)}"]`)?.focus();
    };
  }, [origin]);

  return (
    <cardContext.Provider value={state}>
      {/* biome-ignore lint/a11y/useSemanticElements: a fieldset is for controls alone, and a landmark for each card is too many */}
      <div
        role="group"
        aria-label={useStrings(approvalCardStrings)('approvalCard.title')}
        tabIndex={-1}
        data-cs-part="root"
        data-cs-approval={approval.id}
        data-call-id={approval.callId}
        data-risk={approval.risk}
        data-state={state.busy ? 'answering' : state.ready ? 'ready' : 'settling'}
        data-step={state.step?.kind}
        {...element}
        ref={useComposedRef(forwarded, card)}
        onKeyDown={(event) => {
          element.onKeyDown?.(event);
          handleKey(event, state);
        }}
      >
        {children}
        {state.step && <StepForm key={state.step.kind} step={state.step} />}
      </div>
    </cardContext.Provider>
  );
});

const plainOutcome = (outcome: Outcome): ReactNode => (
  <p role="status" data-cs-part="outcome">
    <OutcomeText outcome={outcome} />
  </p>
);

/** A root for a caller that has found the question already. */
export const QuestionRoot = /* @__PURE__ */ forwardRef<
  HTMLDivElement,
  ApprovalRootProps & { question: Question }
>((props, ref) => {
  const { approval, outcome } = props.question;
  return (
    <>
      {outcome && (props.renderOutcome ?? plainOutcome)(outcome)}
      {approval && (
        <Asking key={`${approval.id} ${approval.digest}`} {...props} approval={approval} ref={ref} />
      )}
    </>
  );
});

/** Owns the question, the keyboard and the guards. It renders nothing while no question waits. */
export const Root = /* @__PURE__ */ forwardRef<HTMLDivElement, ApprovalRootProps>((props, ref) => (
  <QuestionRoot {...props} question={useQuestion(props)} ref={ref} />
));
