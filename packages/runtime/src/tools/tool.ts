import type { Effect, EffectOf, Image, Mode, Preview, SideEffect, Subagent } from '@countersign/protocol';
import type { z } from 'zod';
import type { Sentence } from '../phrase.ts';
import type { FileChange } from '../workspace/file-change.ts';
import type { Location } from '../workspace/location.ts';

/** An effect as a tool states it. A path may be relative to the workspace; the runtime finds where it leads. */
export type PlannedEffect = Effect | { kind: 'read' | 'write'; path: string };

/** What a call would do. Making one changes nothing and touches no network. */
export interface Plan<Work = undefined> {
  /** One line, built from the input and never from the model's own words about it. */
  summary: string | Sentence;
  /** With no effects and no changes, the plan is one custom effect named after the tool. */
  effects?: PlannedEffect[];
  /** Defaults to the diff of `changes`. */
  preview?: Preview;
  /**
   * Files to write. The runtime derives their effects and their diff, lets a person choose hunks, writes them
   * just before `execute`, and can reconcile and undo them.
   */
  changes?: FileChange[];
  /** Another program carries the plan out. Its `changes` are shown, judged and signed, but not written here. */
  external?: boolean;
  /** More that an answer is bound to, such as the version of a record that the card shows. */
  boundTo?: string;
  /** Leaves out answers that the tool cannot carry. */
  accepts?: { reason?: false; hunks?: false; input?: false };
  /** If it asks, every yes needs a second confirmation. */
  confirm?: boolean;
  /** Overrides the tool's deadline for this call. */
  timeoutMs?: number;
  /** What `execute` needs from planning. It stays in this process. */
  work?: Work;
}

/** Values that last as long as the session. Those set in `execute` are stored with the call's receipt. */
export interface Notes {
  get<Value>(key: string): Promise<Value | undefined>;
  set(key: string, value: unknown): void;
}

export interface ToolContext {
  callId: string;
  sessionId: string;
  turnId?: string;
  /** When the call was made. It is the same each time that the call is planned. */
  createdAt: number;
  /** The user whose session this is. */
  owner: string;
  subagent?: Subagent;
  mode: Mode;
  /** Real paths. */
  workspace: string;
  dataDir: string;
  writableRoots: readonly string[];
  /** Fires on cancellation and at the deadline. The call ends at once, whatever the tool does. */
  signal: AbortSignal;
  /** A person has been asked about this call, so they will be asked again if the plan has changed. */
  asked: boolean;
  /** Resolves a path. Call it before touching the file: if `plan` then throws, policy decides who may learn why. */
  locate(path: string, access: 'read' | 'write'): Location;
  /** Whether an effect would be allowed, with no question, on its own. */
  allows(effect: Effect): boolean;
  /** Whether a deny rule covers an effect that the plan does not state, because the tool counts as only looking. */
  ruledOut(effect: Effect): boolean;
  /** Whether a file that a search, a listing or a glob came upon may be read as part of this call. */
  mayRead(location: Location): boolean;
  /** Whether a file below the `named` ones is guarded more than they are, and so is an effect of its own. */
  standsOut(file: EffectOf<'read' | 'write'>, named: readonly Location[]): boolean;
  /** Private to tools. */
  notes: Notes;
  /** Shown to the session's clients. Values set in `execute` are stored with the call's receipt. */
  state: { get<Value>(key: string): Value | undefined; set(key: string, value: unknown): void };
  /** Something in this process that belongs to the session, made on first use and disposed of at its end. */
  resource<Resource extends AsyncDisposable>(key: string, create: () => Resource): Resource;
}

export interface Execution<Input, Work> extends ToolContext {
  input: Input;
  plan: Plan<Work> & { work: Work; changes: FileChange[] };
  /** Every effect only looks, or was allowed as a read-only command. */
  readOnly: boolean;
  /** Streams output to the card. */
  progress(text: string): void;
}

export type ToolOutput<Data = unknown> =
  | string
  | {
      text: string;
      data?: Data;
      images?: Image[];
    };

/** Returned by `execute` when it needs an effect that was not judged, as at a redirect to another site. */
export interface Continuation<Input> {
  /** The call goes round again with this input. Nothing that was done so far may have changed anything. */
  continueWith: Input;
}

/** What a command did on a throw-away copy of the workspace. */
export interface TrialRun {
  output: string;
  exitCode: number | null;
  changes: FileChange[];
  /** Real paths, parents first. */
  folders?: { made: string[]; removed: string[] };
  /** Why the changes cannot stand in for a real run, if they cannot. */
  incomplete?: string;
}

type Awaitable<Value> = Value | Promise<Value>;

export interface ToolDefinition<Input extends z.ZodType = z.ZodType, Work = unknown, Data = unknown> {
  name: string;
  /** Defaults to 1. A call names a tool as `name`, for its newest version, or as `name@version`. */
  version?: string | number;
  description: string;
  /** An object schema. Unknown keys are refused. */
  input: Input;
  /** The JSON Schema to show a model, where it is not the one that `input` gives. */
  inputSchema?: Record<string, unknown>;
  /** The schema of the result's `data`. */
  output?: z.ZodType<Data>;
  /** How to use the tool well, for the prompt. */
  guide?: string;
  /** Defaults to `external`, which asks. */
  sideEffect?: SideEffect;
  /** Leaves it out of `session.tools()`, so that no model is offered it. It can still be called by name. */
  unlisted?: boolean;
  /** Remembered rules on this tool lapse when it changes. */
  fingerprint?: string;
  /** The deadline of `execute`. Defaults to a minute. */
  timeoutMs?: number;
  /** Reuses results, after the verdict, while the input, the session and the state version are the same. */
  cache?: { ttlMs: number; stateVersion?(input: z.output<Input>, context: ToolContext): Awaitable<string> };
  plan?(input: z.output<Input>, context: ToolContext): Awaitable<Plan<Work>>;
  execute(
    execution: Execution<z.output<Input>, Work>,
  ): Awaitable<ToolOutput<Data> | Continuation<z.input<Input>>>;
  /** Offers "Preview changes" on the card of a plan for which `available` holds. */
  trial?: {
    available(plan: Plan<Work>): boolean;
    run(execution: Execution<z.output<Input>, Work>): Promise<TrialRun>;
  };
  /** After a crash: the output if the effect happened, false if it did not, undefined if nobody can tell. */
  reconcile?(
    context: ToolContext & { input: z.output<Input> },
  ): Awaitable<ToolOutput<Data> | false | undefined>;
}

declare const defined: unique symbol;

/** A tool can only be given to a runtime. Its two halves are out of reach, so nothing runs it around policy. */
export interface Tool {
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly [defined]: true;
}
