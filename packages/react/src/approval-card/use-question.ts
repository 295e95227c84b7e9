'use client';
import type { Answer, Approval, Call } from '@countersign/protocol';
import { useEffect, useState } from 'react';
import { useCall, useConnection, usePendingApprovals } from '../provider/hooks.ts';
import { useOptionalClient } from '../provider/provider.tsx';
import { useStrings } from '../strings/strings.tsx';
import { approvalCardStrings } from './card-strings.ts';

/** How long the queue says who answered a question that has left it, in milliseconds. */
const outcomeTime = 8000;

export interface QuestionProps {
  /** Show this call's question, and not the oldest one. */
  callId?: string;
  /** Show this question. With `onAnswer`, no provider is needed. */
  approval?: Approval;
  /** The card is busy until a returned promise settles, and shows the message of a rejection. */
  onAnswer?(answer: Answer, approval: Approval): unknown;
  /** Called for Esc in a flow where Esc cancels. */
  onCancel?(approval: Approval): unknown;
  /** Called for "Preview changes". */
  onTrial?(approval: Approval): unknown;
  /** Disables the answers, and says why. */
  unavailable?: string;
  queue?: { place: number; count: number };
}

export type Outcome = Pick<Call, 'status' | 'decision' | 'summary' | 'phrase'>;

export interface Question extends Omit<QuestionProps, 'callId'> {
  /** What became of the last question shown, if it was not answered here. */
  outcome?: Outcome;
}

/** The question that a card shows and the ways to answer it: from props where they are given, else from the client. */
export function useQuestion(props: QuestionProps): Question {
  const t = useStrings(approvalCardStrings);
  const client = useOptionalClient();
  const pending = usePendingApprovals();
  const { status, error, principal } = useConnection();
  const [{ shown, previous }, setSeen] = useState<{ shown?: Approval; previous?: Approval }>({});
  const [answeredHere, setAnsweredHere] = useState<string>();
  if (!client && !props.onAnswer) {
    throw new Error(
      'ApprovalCard must be inside a CountersignProvider, or be given `approval` and `onAnswer`.',
    );
  }

  const server = props.onAnswer && 'approval' in props ? undefined : client;
  const wanted = props.approval?.callId ?? props.callId;
  // The question that is being read stays, even when an older call starts to wait.
  const found = server && pending.find(({ callId }) => callId === (wanted ?? shown?.callId));
  const approval = 'approval' in props ? props.approval : (found ?? (wanted ? undefined : pending[0]));
  if (approval?.id !== shown?.id) setSeen({ shown: approval, previous: shown });

  const left = useCall(server && previous?.id !== answeredHere ? previous?.callId : undefined);
  const settled = left && (left.decision || left.result) && !left.approval;
  // Above another question it stays, because its going would move that one's buttons.
  const fading = settled && !wanted && !approval;
  useEffect(() => {
    if (!fading) return;
    const timer = setTimeout(() => setSeen({}), outcomeTime);
    return () => clearTimeout(timer);
  }, [fading]);
  if (!server) return props;

  const viewer = principal?.roles.includes('approver') ? undefined : t('approvalCard.viewer');
  const place = pending.findIndex(({ id }) => id === approval?.id) + 1;
  return {
    approval,
    outcome: settled && (!wanted || wanted === left.id) ? left : undefined,
    queue: props.queue ?? (place ? { place, count: pending.length } : undefined),
    unavailable:
      props.unavailable ??
      (status === 'open' ? viewer : t(`approvalCard.${status}`, { message: error?.message ?? '' })),
    async onAnswer(answer, asked) {
      // Until a quorum is reached, it is someone else who will settle the question.
      const last =
        answer.decision === 'deny' || !asked.quorum || asked.quorum.agreed.length + 1 >= asked.quorum.needed;
      if (last) setAnsweredHere(asked.id);
      try {
        await (props.onAnswer
          ? props.onAnswer(answer, asked)
          : server.request('approvals.answer', { approvalId: asked.id, answer }));
      } catch (refusal) {
        setAnsweredHere(undefined);
        throw refusal;
      }
    },
    onCancel: props.onCancel ?? (({ callId }) => server.request('calls.cancel', { callId })),
    onTrial: props.onTrial ?? (({ id }) => server.request('approvals.trial', { approvalId: id })),
  };
}
