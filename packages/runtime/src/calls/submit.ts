import { randomUUID } from 'node:crypto';
import { actorSchema, idSchema, type Result, subagentSchema } from '@countersign/protocol';
import { z } from 'zod';
import { CountersignError, errorInfo } from '../countersign-error.ts';
import { copyJson } from '../json.ts';
import { parse } from '../parse.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { type CallRecord, type Ledger, loadCall, loadCallByKey } from '../store/calls.ts';
import { nextPosition } from '../store/timeline.ts';
import { cancelCall } from './cancel.ts';
import { carry, hold } from './carry.ts';
import { acceptInput } from './input.ts';
import { traced } from './telemetry.ts';
import { unrecorded } from './unrecorded.ts';

const callOptionsSchema = z.strictObject({
  /** The same id with the same input shares one execution and one receipt. With another input it is a conflict. */
  callId: idSchema.optional(),
  /** The same, for calls with different ids. */
  idempotencyKey: idSchema.optional(),
  /** Cancels the call. */
  signal: z.instanceof(AbortSignal).optional(),
  /** Stop waiting after this long, with the status `waiting`. The call goes on. */
  waitMs: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .optional(),
  /** "Deny and stop" cancels the other waiting calls of the same turn. */
  turnId: idSchema.optional(),
  subagent: subagentSchema.optional(),
  requestedBy: actorSchema.optional(),
});
export type CallOptions = z.input<typeof callOptionsSchema>;

export const parseCallOptions = (given: CallOptions): CallOptions =>
  parse(callOptionsSchema, given, 'invalid-options', 'An option of the call');

export function newRecord(
  core: SessionCore,
  named: string,
  given: unknown,
  options: CallOptions,
): CallRecord {
  const [tool = '', asked] = parse(idSchema, named, 'unknown-tool', "The tool's name").split('@');
  const { input, inputHash, inputBytes } = acceptInput(given, core.runtime.settings.limits);
  const position = nextPosition();
  // Ids that rise keep the calls of one commit on one page of their index.
  const id = options.callId ?? `${position.toString(36)}${randomUUID().slice(-13)}`;
  const { turnId, subagent, requestedBy, idempotencyKey } = options;
  const version = asked ?? core.runtime.tools.find(tool)?.version;
  return {
    call: {
      id,
      sessionId: core.id,
      tool,
      input,
      status: 'planning',
      position,
      createdAt: Date.now(),
      turnId,
      subagent,
      requestedBy,
    },
    ledger: { requestHash: `${named} ${inputHash}`, inputHash, inputBytes, version, idempotencyKey },
    holder: core.runtime.lease.holder,
    revision: 0,
  };
}

/** What makes two calls the same. It is all that a waiting caller keeps of its call: the input is in the store. */
interface Claim extends Pick<Ledger, 'requestHash' | 'idempotencyKey' | 'inputBytes'> {
  id: string;
}

function claimOf({ call, ledger: { requestHash, idempotencyKey, inputBytes } }: CallRecord): Claim {
  return { id: call.id, requestHash, idempotencyKey, inputBytes };
}

function heldTwin(core: SessionCore, { id, idempotencyKey }: Claim): CallRecord | undefined {
  const byId = core.held.get(id);
  if (byId || idempotencyKey === undefined) return byId?.record;
  return core.held.values().find(({ record }) => record.ledger.idempotencyKey === idempotencyKey)?.record;
}

async function storedTwin(core: SessionCore, { id, idempotencyKey }: Claim): Promise<CallRecord | undefined> {
  const byId = await loadCall(core.store, core.id, id);
  return byId ?? (idempotencyKey ? loadCallByKey(core.store, core.id, idempotencyKey) : undefined);
}

const conflict = (): CountersignError =>
  new CountersignError(
    'conflict',
    'That callId or idempotency key was used for another call. Use a new one.',
  );

const refused = (error: unknown): Result => unrecorded(errorInfo(error, 'internal'));

type Patience = Pick<CallOptions, 'signal' | 'waitMs'>;

function endOf(
  core: SessionCore,
  record: CallRecord,
  isNew: boolean,
  claim: Claim,
  patience: Patience,
): Promise<Result> {
  const { id } = record.call;
  const { signal, waitMs } = patience;
  const { promise, resolve } = Promise.withResolvers<Result>();
  const cancel = (): void =>
    void core.runtime.inBackground('Cancelling a call', () =>
      cancelCall(core, id, 'The call was cancelled.'),
    );
  const dismiss = core.waiters.add(id, {
    inputBytes: claim.inputBytes,
    tell(result, ofRequest = claim.requestHash) {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      if (result && ofRequest === claim.requestHash) resolve(result);
      // Another process has stored a twin in the meantime.
      else resolve(lookUpAndEnter(core, claim, patience).then(({ ended }) => ended, refused));
    },
  });
  const timer =
    waitMs === undefined
      ? undefined
      : setTimeout(dismiss, waitMs, `The call ${id} is still open after ${waitMs} ms.`);
  if (isNew) hold(core, record);
  else carry(core, id);
  if (signal?.aborted) cancel();
  else signal?.addEventListener('abort', cancel);
  return promise;
}

/** Bounds what one session's open calls can put into the store and onto its cards. */
const largestInputsAtOnce = 32;

function checkRoom(core: SessionCore, claim: Claim): void {
  const { openCalls, inputBytes } = core.runtime.settings.limits;
  const refuse = (what: string): never => {
    const message = `The session already has ${what}. Answer or cancel some first.`;
    throw new CountersignError('too-many-calls', message, { retryable: true });
  };
  if (core.scopes.session.waiting.size + core.held.size >= openCalls) refuse(`${openCalls} open calls`);
  if (core.waiters.inputBytes + claim.inputBytes > largestInputsAtOnce * inputBytes)
    refuse(`open calls with ${core.waiters.inputBytes} bytes of input`);
}

interface Entry {
  ended: Result | Promise<Result>;
}

/** Joins the call's twin, or sends `fresh` down its path. The promise of its end is wrapped so that it is not awaited. */
function enter(
  core: SessionCore,
  claim: Claim,
  patience: Patience,
  fresh?: CallRecord,
  stored?: CallRecord,
): Entry {
  const twin = stored ?? heldTwin(core, claim);
  const { requestHash, idempotencyKey: key } = claim;
  if (twin && (twin.ledger.requestHash !== requestHash || (key && twin.ledger.idempotencyKey !== key)))
    throw conflict();
  if (twin?.call.result) return { ended: copyJson(twin.call.result) };
  if (core.runtime.closing)
    throw new CountersignError('closed', 'The runtime is closed.', { retryable: true });
  const record = twin ?? fresh;
  if (!record) throw conflict();
  if (!twin) checkRoom(core, claim);
  return { ended: endOf(core, record, !twin, claim, patience) };
}

/** Calls that may be repeats are looked up one at a time, so that of two twins the first made is the one that runs. */
function lookUpAndEnter(
  core: SessionCore,
  claim: Claim,
  patience: Patience,
  fresh?: CallRecord,
): Promise<Entry> {
  const entry = core.lastLookUp.then(async () =>
    enter(core, claim, patience, fresh, core.runtime.closing ? undefined : await storedTwin(core, claim)),
  );
  core.lastLookUp = entry.then(ignore, ignore);
  return entry;
}

function ignore(): void {}

async function admit(core: SessionCore, tool: string, input: unknown, given: CallOptions): Promise<Result> {
  const settle = core.unsettled.begin();
  try {
    const options = parseCallOptions(given);
    const fresh = newRecord(core, tool, input, options);
    const mayBeKnown = options.callId ?? options.idempotencyKey;
    const { ended } = mayBeKnown
      ? await lookUpAndEnter(core, claimOf(fresh), options, fresh)
      : enter(core, claimOf(fresh), options, fresh);
    return ended;
  } catch (error) {
    return refused(error);
  } finally {
    settle();
  }
}

/** Never rejects: whatever goes wrong is the call's result. */
export function submitCall(
  core: SessionCore,
  tool: string,
  input: unknown,
  options: CallOptions,
): Promise<Result> {
  return traced(core, tool, () => admit(core, tool, input, options));
}
