import { randomUUID } from 'node:crypto';
import type {
  Actor,
  Call,
  Decision,
  EndStatus,
  ErrorInfo,
  Receipt,
  Result,
  Verdict,
} from '@countersign/protocol';
import { CountersignError, errorInfo } from '../countersign-error.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import type { AuditEntry } from '../store/audit.ts';
import type { CallRecord } from '../store/calls.ts';
import { truncate } from '../tools/truncate.ts';
import type { Ruling } from './decide.ts';
import type { CallPlan } from './plan.ts';
import { type Alongside, save } from './save.ts';

/** How a call ends, before it has its receipt. */
export interface Ending extends Omit<Result, 'status' | 'receipt'>, Pick<Receipt, 'cached' | 'reconciled'> {
  status: EndStatus;
  /** The plan that it ends on, if the call does not have it yet. */
  plan?: CallPlan;
  /** The decision that is recorded together with the end, if there is one. */
  decision?: Decision;
  wouldHaveBeen?: Verdict;
  /** Who cancelled it. */
  by?: Actor;
  undo?: Call['undo'];
  alongside?: Alongside;
}

/** Interrupts a call on somebody's word. */
export class Cancellation extends CountersignError {
  readonly by: Actor | undefined;

  constructor(message: string, by?: Actor) {
    super('cancelled', message);
    this.by = by;
  }
}

const statusOfCode = new Map<string, EndStatus>([
  ['cancelled', 'cancelled'],
  ['timed-out', 'timed-out'],
  ['expired', 'expired'],
  ['denied', 'denied'],
  ['unknown-outcome', 'unknown'],
]);

export function failure(thrown: unknown): Ending {
  const error: ErrorInfo = errorInfo(thrown, 'tool-failed');
  return {
    status: statusOfCode.get(error.code) ?? 'failed',
    text: error.message,
    data: thrown instanceof CountersignError ? thrown.data : undefined,
    by: thrown instanceof Cancellation ? thrown.by : undefined,
    error,
  };
}

export function denial(plan: CallPlan, { because, wouldHaveBeen }: Ruling): Ending {
  const message = `Denied, and nothing was run. ${because.text} Do not retry this call; find another way or tell the user.`;
  const decision: Decision = { verdict: 'deny', because, at: Date.now() };
  return { ...failure(new CountersignError('denied', message)), plan, decision, wouldHaveBeen };
}

export function planFields(plan: CallPlan, ruling?: Ruling): Partial<Call> {
  const { digest, summary, phrase, effects, preview } = plan;
  return { digest, summary, phrase, effects, preview, risk: ruling?.risk };
}

/** What every audit row about a call says of it. */
export function auditFields(call: Call): Omit<AuditEntry, 'kind' | 'sessionId' | 'workspace'> {
  const { decision } = call;
  return {
    callId: call.id,
    tool: call.tool,
    summary: call.summary ?? call.tool,
    digest: call.digest,
    verdict: decision?.verdict,
    by: decision?.by?.id,
    rule: decision?.because?.rule,
    reason: decision?.reason ?? decision?.because?.text,
  };
}

const cutAdvice = 'Ask for a smaller part.';
const maxErrorBytes = 10_000;

/** Stores the end of a call: its result, its receipt and its audit row, all or none. */
export async function endCall(core: SessionCore, record: CallRecord, ending: Ending): Promise<CallRecord> {
  const { plan, decision, wouldHaveBeen, by, undo, alongside, cached, reconciled, ...outcome } = ending;
  const { ledger } = record;
  const call: Call = {
    ...record.call,
    ...(plan && planFields(plan)),
    status: ending.status,
    approval: undefined,
    undo,
  };
  if (decision) call.decision = decision;
  const receipt: Receipt = {
    ...{
      id: randomUUID(),
      callId: call.id,
      tool: call.tool,
      version: ledger.version ?? '',
      digest: call.digest,
    },
    ...{ status: ending.status, startedAt: ledger.startedAt, endedAt: Date.now(), cached, reconciled },
  };
  const amendments = [ledger.amendments?.input, ledger.amendments?.hunks].flatMap((note) =>
    note ? truncate(note, 'Read the result to see the rest.', 20_000) : [],
  );
  const text = truncate([...amendments, outcome.text].join('\n'), cutAdvice);
  const error = outcome.error && {
    ...outcome.error,
    message: truncate(outcome.error.message, 'See the text.', maxErrorBytes),
  };
  call.result = { ...outcome, text, error, receipt };

  const row = {
    ...auditFields(call),
    ...(by && { by: by.id, reason: error?.message }),
    wouldHaveBeen,
    outcome: ending.status,
  };
  const patient = record.revision !== 0;
  return save(
    core,
    { ...record, call, ledger: { ...ledger, trial: undefined, answer: undefined }, holder: null },
    async (tx) => {
      await core.audit(tx, { kind: decision ? 'decision' : 'outcome', ...row });
      await alongside?.(tx);
    },
    patient,
  );
}
