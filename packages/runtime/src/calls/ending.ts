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
import { copyJson } from '../json.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import type { AuditEntry } from '../store/audit.ts';
import type { CallRecord, Ledger } from '../store/calls.ts';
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

/** Cancels a call only if its tool has begun. Any other is left as it is stored, for the next runtime. */
export class Shutdown extends Cancellation {
  constructor() {
    super('The runtime shut down.');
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

/** The end of a call that was stopped after its tool had begun. */
export function cutShort(thrown: unknown, output = ''): Ending {
  const ending = failure(thrown);
  const text = `${ending.text} It had started, so check what it did before you repeat it.`;
  return { ...ending, text: output ? `${text} Its last output:\n${output}` : text };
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
export function auditFields(call: Call): Omit<AuditEntry, 'kind' | 'sessionId' | 'owner' | 'workspace'> {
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

/** An error is worth telling even if its data cannot be stored. */
function storableData(core: SessionCore, data: unknown): unknown {
  try {
    return copyJson(data, 'The data', core.runtime.settings.limits.dataBytes);
  } catch {
    return undefined;
  }
}

function resultOf(core: SessionCore, call: Call, ledger: Ledger, ending: Ending): Result {
  const { status, data, images, error, stop, cached, reconciled } = ending;
  const { version = '', startedAt, amendments } = ledger;
  const receipt: Receipt = {
    id: randomUUID(),
    callId: call.id,
    tool: call.tool,
    version,
    // A digest covers file contents, so with that of a refused call an agent could test guesses about a secret.
    digest: startedAt || call.decision?.by ? call.digest : undefined,
    status,
    startedAt,
    endedAt: Date.now(),
    cached,
    reconciled,
  };
  const text = [amendments?.input, amendments?.hunks, ending.text].filter((part) => part !== undefined);
  return {
    status,
    text: truncate(text.join('\n'), cutAdvice),
    data: error ? storableData(core, data) : data,
    images,
    error: error && { ...error, message: truncate(error.message, 'See the text.', maxErrorBytes) },
    stop,
    receipt,
  };
}

/** Stores the end of a call: its result, its receipt and its audit row, all or none. */
export function endCall(core: SessionCore, record: CallRecord, ending: Ending): Promise<CallRecord> {
  const { status, plan, decision, wouldHaveBeen, by, undo, alongside } = ending;
  const { ledger } = record;
  const call: Call = { ...record.call, ...(plan && planFields(plan)), status, approval: undefined, undo };
  if (decision) call.decision = decision;
  call.result = resultOf(core, call, ledger, ending);

  const row = {
    ...auditFields(call),
    ...(by && { by: by.id, reason: ending.error?.message }),
    wouldHaveBeen,
    outcome: status,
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
