import { randomUUID } from 'node:crypto';
import type { Actor, SessionEvent } from '@countersign/protocol';
import type { Session } from '@countersign/runtime';
import type { Shift } from '../jobs.ts';
import type { Outcome } from './thread.ts';

const outcomes = {
  stop: { status: 'stopped', reason: 'Stopped.' },
  panic: { status: 'stopped', reason: 'Stopped by the panic stop.' },
  message: { status: 'stopped' },
  cancel: { status: 'stopped' },
  rewind: { status: 'stopped' },
  handover: { status: 'paused' },
} satisfies Record<string, Outcome>;
export type Cause = keyof typeof outcomes;

/** The `stop` value of a session's state. Work that began under another one has been stopped. */
interface Stop {
  id: string;
  by?: Actor;
}

export const lastStop = (session: Session): Stop | undefined => session.getState<Stop>('stop');

/** Stops the turn and the subagents of a session, in whichever process they run. */
export function stopWork(session: Session, by?: Actor): Promise<void> {
  return session.setState('stop', { id: randomUUID(), by } satisfies Stop);
}

/** How things stood when a thread began. */
export interface Start {
  stopId?: string;
  /** A message of the person after this position interrupts it. Without it, none does. */
  heard?: number;
}

/** Watches for everything that ends a thread early. */
export class Interruption implements Disposable {
  readonly #controller = new AbortController();
  readonly #listeners = new Set<() => void>();
  readonly #session: Session;
  readonly #start: Start;
  readonly #shift: Shift;
  readonly #cleanUp = new DisposableStack();
  #cause: Cause | undefined;
  #by: Actor | undefined;

  constructor(session: Session, start: Start, shift: Shift) {
    this.#session = session;
    this.#start = start;
    this.#shift = shift;
    this.#cleanUp.defer(session.subscribe((event) => this.#hear(event)));
    this.raiseOn(shift.closing, 'handover');
    this.#readState();
  }

  /** Fires at the first cause. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get cause(): Cause | undefined {
    return this.#cause;
  }

  /** Who stopped it, if that is known. */
  get by(): Actor | undefined {
    return this.#by;
  }

  get outcome(): Outcome | undefined {
    return this.#cause && outcomes[this.#cause];
  }

  /** A message lets running calls finish, so a stronger cause can still follow it. */
  raise(cause: Cause, by?: Actor): void {
    if (this.#cause && this.#cause !== 'message') return;
    this.#cause = cause;
    this.#by = by;
    this.#controller.abort();
    for (const listener of this.#listeners) listener();
  }

  raiseOn(signal: AbortSignal, cause: Cause): void {
    const raise = (): void => this.raise(cause);
    if (signal.aborted) raise();
    signal.addEventListener('abort', raise);
    this.#cleanUp.defer(() => signal.removeEventListener('abort', raise));
  }

  /** Gives the function that stops listening. */
  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Catches up with what no event tells: a message from before it began, and the loss of the job. */
  async refresh(heard: number): Promise<void> {
    this.#hearMessage(heard);
    if (!(await this.#shift.holds())) this.raise('handover');
  }

  [Symbol.dispose](): void {
    this.#cleanUp.dispose();
  }

  #hear(event: SessionEvent): void {
    if (event.type === 'message' && event.message.role === 'user') this.#hearMessage(event.message.position);
    if (event.type === 'rewound') this.raise('rewind');
    if (event.type === 'state' && event.key === 'endedAt') this.raise('stop');
    if (event.type === 'state') this.#readState();
  }

  #hearMessage(position: number): void {
    if (position > (this.#start.heard ?? Number.POSITIVE_INFINITY)) this.raise('message');
  }

  #readState(): void {
    if (this.#session.getState('panic')) this.raise('panic');
    const stop = lastStop(this.#session);
    if (stop?.id !== this.#start.stopId) this.raise('stop', stop?.by);
  }
}
