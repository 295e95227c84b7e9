import { setTimeout as delay } from 'node:timers/promises';
import type { Actor, CostReport, Turn } from '@countersign/protocol';
import { parse, type Runtime, type Session } from '@countersign/runtime';
import type { HostHandlers } from '@countersign/runtime/server';
import { reportCost } from './cost.ts';
import { stopWork } from './loop/interruption.ts';
import { type AgentOptions, agentOptionsSchema, describeModel } from './options.ts';
import { Subagents } from './subagents.ts';
import { agentTools } from './tools/index.ts';
import { unpin } from './tools/pin-context.ts';
import { Turns, turnOf } from './turns.ts';

export interface Agent {
  /** Answers the `turns.*` requests of clients: `createServer(runtime, { handlers: agent.handlers })`. */
  readonly handlers: HostHandlers;
  /** Starts a turn, and gives its id once the message is on disk. It withdraws the questions of a turn under way. */
  send(session: Session, text: string, options?: { messageId?: string; by?: Actor }): Promise<string>;
  /** Starts a turn that goes on from one that was stopped, reached a cap or failed. */
  continue(session: Session, options?: { by?: Actor }): Promise<string>;
  /** Stops the turn and its subagents, and cancels their open calls. */
  stop(session: Session, options?: { by?: Actor }): Promise<void>;
  /** Waits until no turn is under way, in any process, or until the agent closes. Gives the latest turn. */
  settled(session: Session): Promise<Turn | undefined>;
  cost(session: Session): Promise<CostReport>;
  unpin(session: Session, path: string): Promise<void>;
  /** Leaves every turn as it stands, for the next start or another process. Closing the runtime does so too. */
  close(): Promise<void>;
}

const pollMs = 100;

/**
 * Puts a model to work on a runtime's tools, and takes up the turns that an earlier process left unfinished.
 *
 * ```ts
 * const agent = createAgent(runtime, { model: anthropic('claude-sonnet-5-5') });
 * await agent.send(session, 'Fix the failing test');
 * const turn = await agent.settled(session);
 * ```
 */
export function createAgent(runtime: Runtime, options: AgentOptions): Agent {
  const settings = parse(agentOptionsSchema, options, 'invalid-options', 'An option of the agent');
  const turns = new Turns(runtime, settings);
  const subagents = new Subagents(runtime, settings, (session) => turns.wake(session));
  runtime.addTools(agentTools(runtime, subagents, settings.prices));
  turns.jobs.open();
  subagents.jobs.open();
  let closed: Promise<unknown> | undefined;

  const agent: Agent = {
    handlers: {
      'turns.send': async (message, { session, by }) => ({ turnId: await turns.send(session, message, by) }),
      'turns.continue': async (_, { session, by }) => ({ turnId: await turns.continue(session, by) }),
      'turns.stop': (_, { session, by }) => stopWork(session, by),
      'turns.model': () => describeModel(settings.model),
      'turns.cost': (_, { session }) => agent.cost(session),
      'turns.unpin': ({ path }, { session }) => unpin(session, path),
    },
    send: (session, text, { messageId, by } = {}) => turns.send(session, { text, messageId }, by),
    continue: (session, { by } = {}) => turns.continue(session, by),
    stop: (session, { by } = {}) => stopWork(session, by),
    async settled(session) {
      while (!closed && (await turns.jobs.has(session.id)))
        await (turns.jobs.running(session.id) ?? delay(pollMs));
      return turnOf(session);
    },
    cost: (session) => reportCost(session, settings.prices),
    unpin,
    async close() {
      closed ??= Promise.all([turns.jobs.close(), subagents.jobs.close()]);
      await closed;
    },
  };
  return agent;
}
