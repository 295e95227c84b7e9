import { randomUUID } from 'node:crypto';
import { type Actor, type PlanStep, type Turn, userMessageSchema } from '@countersign/protocol';
import { CountersignError, messageOf, parse, type Runtime, type Session } from '@countersign/runtime';
import { Jobs, type Shift } from './jobs.ts';
import { lastHeard, loadEntries, saveEntry } from './loop/entry.ts';
import { Interruption, lastStop, type Start } from './loop/interruption.ts';
import { runThread } from './loop/run-thread.ts';
import type { Outcome } from './loop/thread.ts';
import type { Settings } from './options.ts';
import { agentInstructions } from './prompt/instructions.ts';

interface TurnJob extends Start {
  turnId: string;
  heard: number;
  requestedBy?: Actor;
}

const titleChars = 80;

function titleOf(text: string): string {
  const [line = ''] = text.trim().split(/[\r\n]/, 1);
  return line.length > titleChars ? `${line.slice(0, titleChars - 1).toWellFormed()}…` : line;
}

export const turnOf = (session: Session): Turn | undefined => session.getState<Turn>('turn');

const endedEarly = (turn: Turn | undefined): boolean =>
  turn !== undefined && turn.status !== 'running' && turn.status !== 'done';

const notify = (session: Session, turnId: string, text: string): Promise<unknown> =>
  saveEntry(session, { message: { id: randomUUID(), role: 'notice', text, turnId } });

/** Starts and runs the turns of the agent itself. A session has one at a time. */
export class Turns {
  readonly jobs: Jobs<TurnJob>;
  readonly #settings: Settings;

  constructor(runtime: Runtime, settings: Settings) {
    this.jobs = new Jobs(runtime, 'turn', (...job) => this.#work(...job), settings.logger);
    this.#settings = settings;
  }

  async send(session: Session, given: unknown, requestedBy?: Actor): Promise<string> {
    const { text, messageId: id = randomUUID() } = parse(
      userMessageSchema,
      given,
      'invalid-message',
      'The message',
    );
    const known = (await session.conversation.list()).find(({ message }) => message.id === id)?.message;
    if (known && (known.role !== 'user' || known.text !== text))
      throw new CountersignError('conflict', 'That messageId was used for another message. Use a new one.');
    if (known) return known.turnId ?? id;

    const turnId = randomUUID();
    const stopId = lastStop(session)?.id;
    const checkpoint = await session.checkpoint(titleOf(text)).catch(async (error) => {
      await notify(session, turnId, `No checkpoint could be taken before this message. ${messageOf(error)}`);
    });
    const { position: heard } = await session.conversation.put({
      id,
      role: 'user',
      text,
      turnId,
      checkpointId: checkpoint?.id,
    });
    await this.jobs.start(session, session.id, (present) =>
      present && present.heard > heard ? present : { turnId, heard, stopId, requestedBy },
    );
    if (!session.getState('title')) await session.setState('title', titleOf(text));
    if (session.getState<PlanStep[]>('plan')?.every(({ status }) => status === 'completed'))
      await session.setState('plan', null);
    return turnId;
  }

  async continue(session: Session, requestedBy?: Actor): Promise<string> {
    const ended = turnOf(session);
    if (!endedEarly(ended)) {
      throw new CountersignError(
        'nothing-to-continue',
        'Only a turn that was stopped, reached a cap or failed can be continued.',
      );
    }
    const next = await this.#jobFor(session, randomUUID(), requestedBy);
    const started = await this.jobs.start(session, session.id, (present) =>
      present && present.turnId !== ended?.id ? present : next,
    );
    return started.turnId;
  }

  /** Has the agent read what was added since it finished. It is the same turn, so its caps still count. */
  async wake(session: Session): Promise<void> {
    const turn = turnOf(session);
    if (!turn || endedEarly(turn)) return;
    const again = await this.#jobFor(session, turn.id);
    await this.jobs.start(session, session.id, (present) => present ?? again);
  }

  async #jobFor(session: Session, turnId: string, requestedBy?: Actor): Promise<TurnJob> {
    return {
      turnId,
      requestedBy,
      stopId: lastStop(session)?.id,
      heard: lastHeard(await loadEntries(session)),
    };
  }

  async #work(session: Session, job: TurnJob, shift: Shift): Promise<void> {
    const { turnId, requestedBy } = job;
    const settings = this.#settings;
    const latest = turnOf(session);
    if (latest?.id === turnId && endedEarly(latest)) return;
    using interruption = new Interruption(session, job, shift);
    await session.setState('turn', { id: turnId, status: 'running' } satisfies Turn);
    const { status, reason } = await runThread({
      ...{ session, settings, model: settings.model, turnId, requestedBy, interruption },
      instructions: agentInstructions,
      gets: () => true,
    }).catch((error): Outcome => ({ status: 'failed', reason: `The turn failed. ${messageOf(error)}` }));
    if (status === 'paused') return;
    if (reason) await notify(session, turnId, reason);
    await session.setState('turn', { id: turnId, status, reason } satisfies Turn);
  }
}
