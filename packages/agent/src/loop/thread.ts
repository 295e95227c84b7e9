import type { Actor, Subagent } from '@countersign/protocol';
import type { Session } from '@countersign/runtime';
import type { LanguageModel } from 'ai';
import type { Settings } from '../options.ts';
import type { Interruption } from './interruption.ts';

/** One model at work in a session: the agent in a turn, or a subagent in a run. */
export interface Thread {
  session: Session;
  settings: Settings;
  model: LanguageModel;
  /** The start of its prompt. */
  instructions: string;
  turnId: string;
  requestedBy?: Actor;
  subagent?: Subagent;
  interruption: Interruption;
  /** Whether it gets a tool that is switched on. */
  gets(tool: string): boolean;
  /** Hears its text as it streams. */
  onText?(text: string): void;
}

/** How a thread came to rest. `paused` is no end: another process, or the next start, goes on with it. */
export interface Outcome {
  status: 'done' | 'stopped' | 'capped' | 'failed' | 'paused';
  reason?: string;
}
