import { randomUUID } from 'node:crypto';
import type { Result, Session } from '@countersign/runtime';
import { fingerprintOf } from '@countersign/runtime/external';

export interface Pace {
  /** How often a client that asked for progress hears of an open call. */
  progressMs: number;
  /** How long any other client is kept waiting, before it is told to call again. */
  patienceMs: number;
}

export interface ClientRequest {
  tool: string;
  input: unknown;
  signal: AbortSignal;
  /** Present if the client asked for progress. */
  report?(message: string): Promise<void>;
}

interface OpenCall {
  callId: string;
  cancellation: AbortController;
  ended: Promise<Result>;
}

const callAgain =
  'The call is still open: a person has yet to answer it in the browser, or it is still running. Call the same tool again with exactly the same arguments to go on waiting. It will not run twice.';
/** A model that gave up waiting may mean a new call by now, and must not take an old result for its own. */
const endedMeanwhile =
  'This is the result of the call that was left open, which has ended since. Nothing new was run.';

/** The protocol has one notice for a cancel and for a timeout. Only its words tell them apart. */
const isTimeout = (reason: unknown): boolean =>
  typeof reason === 'string' && /timed out|timeout/i.test(reason);

/** The calls of one MCP client, which is kept from timing out while a person thinks. */
export class ClientCalls {
  readonly #session: Session;
  readonly #pace: Pace;
  readonly #open = new Set<OpenCall>();
  /** Calls whose client timed out or was told to call again, by their tool and input. */
  readonly #parked = new Map<string, OpenCall[]>();
  /** False once the client has timed out, as the SDKs do unless they are told to restart their timer on progress. */
  #progressHelps = true;

  constructor(session: Session, pace: Pace) {
    this.#session = session;
    this.#pace = pace;
  }

  async make({ tool, input, signal, report }: ClientRequest): Promise<Result> {
    signal.throwIfAborted();
    const call = this.#unpark(tool, input) ?? this.#start(tool, input);
    if (!this.#open.has(call)) {
      const result = await call.ended;
      return { ...result, text: `${endedMeanwhile}\n\n${result.text}` };
    }
    using request = new DisposableStack();
    const patience = Promise.withResolvers<undefined>();
    const giveUp = (): void => patience.resolve(undefined);
    const onAbort = (): void => {
      if (isTimeout(signal.reason)) {
        // Nobody chose to stop, so the question stays for the model's next try.
        this.#progressHelps = false;
        giveUp();
      } else call.cancellation.abort();
    };
    signal.addEventListener('abort', onAbort);
    request.defer(() => signal.removeEventListener('abort', onAbort));
    if (report) {
      // A client that has gone hears nothing, and its signal ends the call.
      const beat = (): void =>
        void this.#stateOf(call)
          .then(report)
          .catch(() => {});
      request.adopt(setInterval(beat, this.#pace.progressMs), clearInterval);
    }
    if (!report || !this.#progressHelps)
      request.adopt(setTimeout(giveUp, this.#pace.patienceMs), clearTimeout);
    return (await Promise.race([call.ended, patience.promise])) ?? this.#park(tool, input, call);
  }

  async cancelAll(): Promise<void> {
    for (const call of this.#open) call.cancellation.abort();
    await Promise.all([...this.#open].map((call) => call.ended));
  }

  #start(tool: string, input: unknown): OpenCall {
    const callId = randomUUID();
    const cancellation = new AbortController();
    const ended = this.#session.call(tool, input, { callId, signal: cancellation.signal });
    const call = { callId, cancellation, ended };
    this.#open.add(call);
    void ended.then(() => this.#open.delete(call));
    return call;
  }

  async #stateOf({ callId }: OpenCall): Promise<string> {
    const call = await this.#session.getCall(callId);
    return call?.status === 'waiting' ? `Waiting for an answer in the browser: ${call.summary}` : 'Running';
  }

  #park(tool: string, input: unknown, call: OpenCall): Result {
    this.#parked.getOrInsert(fingerprintOf([tool, input]), []).push(call);
    return { status: 'waiting', text: callAgain };
  }

  #unpark(tool: string, input: unknown): OpenCall | undefined {
    if (this.#parked.size === 0) return undefined;
    const key = fingerprintOf([tool, input]);
    const calls = this.#parked.get(key);
    if (calls?.length === 1) this.#parked.delete(key);
    return calls?.shift();
  }
}
