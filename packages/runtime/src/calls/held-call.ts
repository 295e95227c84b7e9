import type { Call } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import type { CallRecord, Ledger } from '../store/calls.ts';
import type { Ruling } from './decide.ts';
import { auditFields, type Ending, endCall } from './ending.ts';
import { acceptInput } from './input.ts';
import { type Alongside, save } from './save.ts';

const planningTimeoutMs = 60_000;

/** A call that this process is moving along its path. */
export class HeldCall {
  readonly core: SessionCore;
  record: CallRecord;
  /** Its tool has been run, so it may have had an effect. */
  begun = false;
  /** Its end is being saved, so the event of that end is its own. */
  ending = false;
  /** It changed in the store meanwhile, and must be looked at once more. */
  again = false;
  /** Why it was interrupted, if it was. */
  interruption: Error | undefined;
  /** A rule has decided, and the audit log does not have that yet. */
  unaudited: Pick<Ruling, 'wouldHaveBeen'> | undefined;
  /** The paths that it has locked, until it is let go. */
  lock: { paths: Set<string>; release(): void } | undefined;
  /** Says that it waits, runs or has ended. */
  readonly settle: () => void;
  /** Resolves once this process has let go of it. */
  released: Promise<void> | undefined;
  #controller: AbortController | undefined;
  readonly #guards = new Set<(reason: Error) => void>();
  #saving: Promise<unknown> | undefined;

  constructor(core: SessionCore, record: CallRecord) {
    this.core = core;
    this.record = record;
    this.settle = core.unsettled.begin();
  }

  get stored(): boolean {
    return this.record.revision !== 0;
  }

  /** Made on first use, because most tools never look at it. */
  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      if (this.interruption) this.#controller.abort(this.interruption);
    }
    return this.#controller.signal;
  }

  interrupt(reason: Error): void {
    if (this.interruption || this.ending) return;
    this.interruption = reason;
    for (const fail of this.#guards) fail(reason);
    this.#controller?.abort(reason);
  }

  /** Waits for a tool or a hook, but not past a deadline or an interruption, whatever that code does. */
  guard<Value>(work: Promise<Value>, timeoutMs = planningTimeoutMs): Promise<Value> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        const message = `${this.record.call.tool} did not finish within ${timeoutMs} ms.`;
        this.interrupt(new CountersignError('timed-out', message));
      }, timeoutMs);
      const fail = (reason: unknown): void => {
        clearTimeout(timer);
        reject(reason);
      };
      this.#guards.add(fail);
      if (this.interruption) fail(this.interruption);
      work.then((value) => {
        clearTimeout(timer);
        resolve(value);
      }, fail);
    });
  }

  /** Changes the call in memory. The next save stores it. */
  change(call: Partial<Call>, ledger?: Partial<Ledger>): void {
    const { record } = this;
    this.record = { ...record, call: { ...record.call, ...call }, ledger: { ...record.ledger, ...ledger } };
  }

  changeInput(given: unknown, ledger: Partial<Ledger>): void {
    const { input, ...facts } = acceptInput(given, this.core.runtime.settings.limits);
    this.change({ input }, { ...ledger, ...facts });
  }

  /** Takes a rule's yes as the call's decision. The next save audits it. */
  allowByRule({ because, wouldHaveBeen }: Ruling): void {
    this.change({ decision: { verdict: 'allow', because, at: Date.now() } });
    this.unaudited = { wouldHaveBeen };
  }

  async save(alongside?: Alongside): Promise<void> {
    const { core, unaudited } = this;
    const row = unaudited && { ...auditFields(this.record.call), ...unaudited, outcome: 'started' };
    this.unaudited = undefined;
    const write: Alongside = async (tx) => {
      if (row) await core.audit(tx, { kind: 'decision', ...row });
      await alongside?.(tx);
    };
    const saving = (async () => {
      await this.#saving;
      const { revision } = await save(core, this.record, write, this.stored);
      this.record = { ...this.record, revision };
    })();
    this.#saving = saving.catch(() => {});
    await saving;
  }

  async end(ending: Ending): Promise<void> {
    this.ending = true;
    if (this.#saving) await this.#saving;
    const decided = this.unaudited && { ...this.unaudited, decision: this.record.call.decision };
    this.record = await endCall(this.core, this.record, { ...decided, ...ending });
  }
}
