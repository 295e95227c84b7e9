import { createHash } from 'node:crypto';
import type { Actor } from '@countersign/protocol';
import { messageOf, type Runtime, type Session } from '@countersign/runtime';
import { Jobs, type Shift } from './jobs.ts';
import { askModel } from './loop/ask-model.ts';
import { lastHeard, loadEntries, saveEntry } from './loop/entry.ts';
import { Interruption, lastStop, type Start } from './loop/interruption.ts';
import { runThread } from './loop/run-thread.ts';
import type { Outcome, Thread } from './loop/thread.ts';
import type { Settings, SubagentDefinition } from './options.ts';
import { mainAgentTools } from './tools/main-agent-only.ts';

const builtIn: Record<string, SubagentDefinition> = {
  explorer: {
    description: 'Finds out how something works or where it is. Only looks.',
    instructions:
      'You explore a codebase. Search widely, read what matters, and answer with paths and line numbers.',
    readOnly: true,
  },
  review: {
    description: 'Reviews code or a change for faults. Only looks.',
    instructions:
      'You review code. Report real faults, worst first, each with its place and how it would show.',
    readOnly: true,
  },
  general: {
    description: 'Carries out a task, changes included.',
    instructions: 'You carry out one software task. Keep changes small, and check your work.',
  },
};

export function subagentDefinitions(own: Settings['subagents']): Settings['subagents'] {
  return { ...builtIn, ...own };
}

const reporting =
  'You are a subagent: another agent gave you this task, and your last reply is your report to it.';
const outOfCalls = 'You can make no more calls. Report what you have found, and what is left.';

interface Run extends Start {
  runId: string;
  name: string;
  turnId: string;
  requestedBy?: Actor;
}

interface Report {
  text: string;
  failed: boolean;
}

/** The call that waits for a run in the foreground. */
interface Caller {
  signal: AbortSignal;
  progress(text: string): void;
}

const runIdOf = (sessionId: string, callId: string): string =>
  createHash('sha256')
    .update(JSON.stringify([sessionId, callId]))
    .digest('hex')
    .slice(0, 24);

/** Runs subagents. A run whose caller is gone, as after a restart, goes on in the background. */
export class Subagents {
  readonly definitions: Record<string, SubagentDefinition>;
  readonly jobs: Jobs<Run>;
  readonly #settings: Settings;
  readonly #wake: (session: Session) => Promise<void>;
  readonly #callers = new Map<string, Caller & { report?: Report }>();

  /** `wake` has the agent read a report that came in the background. */
  constructor(runtime: Runtime, settings: Settings, wake: (session: Session) => Promise<void>) {
    this.definitions = subagentDefinitions(settings.subagents);
    this.jobs = new Jobs(runtime, 'subagent', (...job) => this.#work(...job), settings.logger);
    this.#settings = settings;
    this.#wake = wake;
  }

  /** Gives the report, or undefined if it will come later as a message. */
  async run(
    session: Session,
    { name, task, callId }: { name: string; task: string; callId: string },
    caller?: Caller,
  ): Promise<Report | undefined> {
    const runId = runIdOf(session.id, callId);
    const stopId = lastStop(session)?.id;
    const { turnId = runId, requestedBy } = (await session.getCall(callId)) ?? {};
    const heard = caller && lastHeard(await loadEntries(session));
    await saveEntry(session, {
      message: { id: runId, role: 'user', text: task, turnId },
      runId,
      internal: true,
    });
    if (caller) this.#callers.set(runId, { ...caller });
    try {
      await this.jobs.start(session, runId, () => ({ runId, name, turnId, requestedBy, stopId, heard }));
      if (caller) await this.jobs.running(runId);
      return this.#callers.get(runId)?.report;
    } finally {
      this.#callers.delete(runId);
    }
  }

  isOpen(sessionId: string, callId: string): Promise<boolean> {
    return this.jobs.has(runIdOf(sessionId, callId));
  }

  async #work(session: Session, run: Run, shift: Shift): Promise<void> {
    const { runId, name, turnId } = run;
    const caller = this.#callers.get(runId);
    using interruption = new Interruption(session, run, shift);
    if (caller) interruption.raiseOn(caller.signal, 'stop');
    const outcome = await this.#think(session, run, interruption).catch(
      (error): Outcome => ({ status: 'failed', reason: messageOf(error) }),
    );
    if (outcome.status === 'paused') return;
    await session.setState(`run:${runId}`, null);

    const entries = await loadEntries(session, runId);
    const last = entries.findLast(({ round }) => round)?.message.text;
    const early =
      outcome.status === 'done'
        ? ''
        : `The subagent did not finish. ${outcome.reason ?? 'The person interrupted it.'}`;
    const text = [early, last].filter(Boolean).join('\n\n') || 'The subagent had nothing to report.';
    if (caller) {
      caller.report = { text, failed: outcome.status === 'failed' || outcome.status === 'stopped' };
    } else if (entries.length > 0) {
      // With no entries the run has been rewound, and the agent no longer knows of it.
      const notice = `The subagent ${name} ${outcome.status === 'done' ? 'has finished' : 'did not finish'}.`;
      const told = `This is the report of your subagent ${name}, and not a message from the person:\n\n${text}`;
      const message = { id: `report-${runId}`, role: 'notice', text: notice, turnId } as const;
      const saved = await saveEntry(session, { message, told });
      // A rewind cancels questions before it hides messages, so it may have done that only now.
      const isRewound = (await loadEntries(session, runId)).length === 0;
      if (isRewound) await saveEntry(session, { message: saved.message, internal: true });
      else if (outcome.status !== 'stopped') await this.#wake(session);
    }
  }

  async #think(
    session: Session,
    { runId, name, turnId, requestedBy }: Run,
    interruption: Interruption,
  ): Promise<Outcome> {
    const definition = this.definitions[name];
    if (!definition) return { status: 'failed', reason: `There is no longer a subagent named ${name}.` };
    const { readOnly, tools, model = this.#settings.model } = definition;
    const thread: Thread = {
      ...{ session, settings: this.#settings, model, turnId, requestedBy, interruption },
      instructions: `${definition.instructions}\n\n${reporting}`,
      subagent: { name, runId, readOnly },
      gets: (tool) => !mainAgentTools.includes(tool) && (tools?.includes(tool) ?? true),
      onText: this.#callers.get(runId)?.progress,
    };
    const outcome = await runThread(thread);
    if (outcome.status !== 'capped') return outcome;
    // Nobody can tell a subagent to continue, so it gets one more round to say what it has.
    const message = { id: `cap-${runId}`, role: 'notice', text: '', turnId } as const;
    await saveEntry(session, { message, told: outOfCalls, runId, internal: true });
    return (await askModel(thread, await loadEntries(session, runId), 0)) ?? outcome;
  }
}
