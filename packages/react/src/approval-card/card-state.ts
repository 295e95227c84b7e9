'use client';
import type { Answer, Approval } from '@countersign/protocol';
import { type ComponentType, useCallback, useState } from 'react';
import type { DiffPreviewProps } from '../diff-preview/index.ts';
import { createPartContext } from '../primitives/parts.ts';
import { useAction } from '../primitives/use-action.ts';
import { useConnection } from '../provider/hooks.ts';
import { useQuery } from '../provider/use-query.ts';
import { type Flow, type FlowName, flows } from './flow.ts';
import { answerOf, type Draft, type Offer, offersOf } from './offer.ts';
import type { Question } from './use-question.ts';
import { unsettleCards, useSettled } from './use-settled.ts';

export interface ToolPreviewProps<Input = unknown> {
  approval: Approval;
  /** The agent's input, or the edited one. */
  input: Input;
  /** Allow then sends this input. Undefined where the runtime accepts no edit. */
  onInputChange?(input: Input, state?: { invalid: boolean }): void;
}

export interface CardOptions {
  flow?: FlowName | Flow;
  /** What Esc does, in place of what the flow says. */
  onEscape?: Flow['escape'];
  /** The host's own previews, by the name of the tool. */
  // biome-ignore lint/suspicious/noExplicitAny: each preview names the input of its own tool
  previews?: Record<string, ComponentType<ToolPreviewProps<any>>>;
  /** Where a diff gets its rows when there is no provider. */
  loadRows?: DiffPreviewProps['loadRows'];
}

/** A form that stands in place of the choices. */
export interface Step {
  kind: 'confirm' | 'reason' | 'narrow' | 'edit';
  offer: Offer;
  /** What the answer carries from the step before. */
  more?: Partial<Answer>;
}

export interface CardState
  extends Pick<CardOptions, 'previews' | 'loadRows'>,
    Pick<Question, 'queue' | 'unavailable'> {
  approval: Approval;
  flow: Flow;
  offers: Offer[];
  draft: Draft;
  change(draft: Draft): void;
  step: Step | undefined;
  setStep(step: Step | undefined): void;
  /** False while it is busy, and for a moment after it appears or changes. Buttons keep focus meanwhile. */
  ready: boolean;
  /** An answer is on its way, or has been given. */
  busy: boolean;
  /** This person has allowed it, and the quorum needs someone else. */
  agreed: boolean;
  /** This person asked for the call, and the quorum wants a yes from others. */
  barred: boolean;
  error: string | undefined;
  /** Whether the offer can be given, once the card is ready. */
  can(offer: Offer): boolean;
  /** Gives the answer, or first opens the step that it needs. */
  choose(offer: Offer, more?: Partial<Answer>): void;
  cancel(): void;
  /** Undefined where no trial run is offered. */
  startTrial: (() => void) | undefined;
  trying: boolean;
  /** Holds back every yes until the returned function is called, as a diff does until it is drawn. */
  holdYes(): () => void;
}

export const cardContext = /* @__PURE__ */ createPartContext<CardState>('ApprovalCard.Root');

/** The state of the card around the caller, for a part of the host's own. */
export function useApprovalCard(): CardState {
  return cardContext.use();
}

/** The call's whole input, which a large call leaves on the server. Undefined until it has come. */
export function useWholeInput({ partial, callId, input }: Approval): { input: unknown; error?: string } {
  const { data, error } = useQuery('calls.get', { callId }, { enabled: !!partial });
  return { input: partial ? data?.input : input, error: error?.message };
}

export function useCardState(approval: Approval, question: Question, options: CardOptions): CardState {
  const { flow: named = 'standard', onEscape, previews, loadRows } = options;
  const { queue, unavailable, onAnswer, onCancel, onTrial } = question;
  const given = typeof named === 'string' ? flows[named] : named;
  if (!given)
    throw new Error(`There is no flow named ${named}. Pick from: ${Object.keys(flows).join(', ')}.`);
  const flow = { ...given, escape: onEscape ?? given.escape };
  const { principal } = useConnection();
  const { quorum, trial } = approval;
  const [draft, setDraft] = useState<Draft>({});
  const [step, setStep] = useState<Step>();
  const [holds, setHolds] = useState(0);
  const holdYes = useCallback(() => {
    setHolds((count) => count + 1);
    return () => setHolds((count) => count - 1);
  }, []);
  const answering = useAction();
  const trying = useAction();

  // Hunks are counted through one trial's files, and a confirmation is of the card as it was.
  const [trialId, setTrialId] = useState(trial?.id);
  if (trialId !== trial?.id) {
    setTrialId(trial?.id);
    setDraft({ ...draft, hunks: undefined });
    if (step?.kind === 'confirm') setStep(undefined);
  }

  const votes = quorum?.agreed.length ?? 0;
  const [answeredAt, setAnsweredAt] = useState<number>();
  const busy = answering.busy || answeredAt === votes;
  const agreed = !!quorum?.agreed.some(({ id }) => id === principal?.id);
  const barred = !!quorum?.requesters?.some((id) => id === principal?.id);
  const settled = useSettled([step?.kind, trialId, holds, !unavailable].join());
  const ready = settled && !busy;
  const can = ({ decision, blocked }: Offer): boolean =>
    !unavailable && !blocked && (decision === 'deny' || !(agreed || barred || holds > 0));

  async function send(work: () => unknown): Promise<void> {
    if (!ready || unavailable) return;
    unsettleCards();
    if (!(await answering.run(work))) return;
    setAnsweredAt(votes);
    setStep(undefined);
  }

  const mayTry = approval.accepts.trial && onTrial;
  return {
    approval,
    flow,
    previews,
    loadRows,
    queue,
    unavailable,
    offers: offersOf(flow, approval, draft),
    draft,
    change: (changes) => setDraft((before) => ({ ...before, ...changes })),
    step,
    setStep,
    ready,
    busy,
    agreed,
    barred,
    error: answering.error ?? trying.error,
    can,
    choose(offer, more) {
      if (!ready || !can(offer)) return;
      if (offer.reason && !more) setStep({ kind: 'reason', offer });
      else if (offer.confirm && !more?.confirmed) setStep({ kind: 'confirm', offer, more });
      else send(() => onAnswer?.(answerOf(offer, approval, draft, more), approval));
    },
    cancel: () => onCancel && send(() => onCancel(approval)),
    startTrial: mayTry ? () => ready && trying.run(() => onTrial(approval)) : undefined,
    trying: trying.busy,
    holdYes,
  };
}
