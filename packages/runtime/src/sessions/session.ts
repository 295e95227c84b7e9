import {
  type Actor,
  type Answer,
  type Approval,
  type AuditFilter,
  type AuditPage,
  actorSchema,
  approvalOf,
  type Call,
  type Check,
  type Checkpoint,
  type History,
  type ListedRule,
  type Mode,
  type Result,
  type RewindOptions,
  type RewindPreview,
  type RewindResult,
  type Rule,
  type Scope,
  type SessionEvent,
  type ToolInfo,
} from '@countersign/protocol';
import { AuditLog } from '../audit/audit-log.ts';
import { answerApproval } from '../calls/answer.ts';
import { cancelCall, cancelCalls } from '../calls/cancel.ts';
import { checkCall } from '../calls/check.ts';
import { type CallOptions, submitCall } from '../calls/submit.ts';
import { runTrial } from '../calls/trial.ts';
import { copyJson } from '../json.ts';
import { parse } from '../parse.ts';
import { loadCall, openCalls } from '../store/calls.ts';
import { loadHistory } from '../store/timeline.ts';
import type { StoredEvent } from '../store/transaction.ts';
import { Conversation } from './conversation.ts';
import { endSession } from './end-session.ts';
import { Notebook } from './notebook.ts';
import { setPanic } from './panic.ts';
import { grant, listRules, revoke } from './rules.ts';
import type { SessionCore } from './session-core.ts';
import { setState } from './state.ts';
import { listTools, type Switches, switchTool } from './switches.ts';

/** Who acts, for the audit log. Defaults to the session's owner. */
export interface Acting {
  by?: Actor;
}

export const actorOf = (acting: Acting | undefined, id: string): Actor =>
  parse(actorSchema, acting?.by ?? { id }, 'invalid-options', 'The actor');

/** One conversation of one user in one workspace. */
export class Session {
  readonly id: string;
  readonly owner: string;
  /** The real path of its folder. */
  readonly workspace: string;
  readonly conversation: Conversation;
  readonly #core: SessionCore;

  constructor(core: SessionCore) {
    this.id = core.id;
    this.owner = core.owner;
    this.workspace = core.workspace;
    this.conversation = new Conversation(core);
    this.#core = core;
  }

  /** Resolves when the call ends, after any approval. A failing tool is a result, not a rejection. */
  call<Data = unknown>(
    tool: string,
    input: unknown = {},
    options: CallOptions = {},
  ): Promise<Result & { data?: Data }> {
    return submitCall(this.#core, tool, input, options) as Promise<Result & { data?: Data }>;
  }

  /** The verdict that a call would get. Runs nothing and records nothing. */
  check(
    tool: string,
    input: unknown = {},
    options: Pick<CallOptions, 'requestedBy' | 'subagent'> = {},
  ): Promise<Check> {
    return checkCall(this.#core, tool, input, options);
  }

  /** The open questions, oldest first. */
  async pending(): Promise<Approval[]> {
    await this.#core.unsettled.settled();
    return (await openCalls(this.#core.store, this.id)).flatMap((call) => approvalOf(call) ?? []);
  }

  /** Resolves once the answer is on disk. Rejects when the digest is stale or the question is already answered. */
  async answer(approvalId: string, answer: Answer, acting?: Acting): Promise<void> {
    return answerApproval(this.#core, approvalId, answer, this.#actor(acting));
  }

  /** Runs a waiting command on a throw-away overlay, and puts what it did on the approval. */
  async trial(approvalId: string, acting?: Acting): Promise<void> {
    return runTrial(this.#core, approvalId, this.#actor(acting));
  }

  async cancel(callId: string, acting?: Acting): Promise<void> {
    return cancelCall(this.#core, callId, 'The call was cancelled.', this.#actor(acting));
  }

  /** Cancels the open calls of one turn, or with no turn, all of them. */
  async stop({ turnId, ...acting }: { turnId?: string } & Acting = {}): Promise<void> {
    const inTurn = (call: Call): boolean => turnId === undefined || call.turnId === turnId;
    return cancelCalls(this.#core, inTurn, 'The turn was stopped.', this.#actor(acting));
  }

  async getCall(callId: string): Promise<Call | undefined> {
    return (await loadCall(this.#core.store, this.id, callId))?.call;
  }

  /** The newest page of calls and messages before a position. */
  history(page?: { before?: number; limit?: number }): Promise<History> {
    return loadHistory(this.#core.store, this.id, page);
  }

  /** Every rule that holds here, the host's first. */
  rules(): ListedRule[] {
    return copyJson(listRules(this.#core));
  }

  /** Adds rules, as a remembering answer does. */
  async grant(rules: readonly Rule[], scope: Scope, acting?: Acting): Promise<void> {
    return grant(this.#core, rules, scope, this.#actor(acting));
  }

  async revoke(ruleId: string, acting?: Acting): Promise<void> {
    return revoke(this.#core, ruleId, this.#actor(acting));
  }

  get mode(): Mode {
    return this.#core.mode();
  }

  async setMode(mode: Mode, acting?: Acting): Promise<void> {
    return setState(this.#core, 'mode', mode, this.#actor(acting));
  }

  tools(): ToolInfo[] {
    return copyJson(listTools(this.#core));
  }

  /** Lasts for this user and workspace. */
  async switchTool(tool: string, switches: Switches, acting?: Acting): Promise<void> {
    return switchTool(this.#core, tool, switches, this.#actor(acting));
  }

  /** Marks the present state of the files and the conversation. A model loop takes one before each user message. */
  checkpoint(label: string): Promise<Checkpoint> {
    return this.#core.runtime.checkpoints.create(this.#core, label, 'message');
  }

  /** Newest first. */
  checkpoints(page?: { before?: number; limit?: number }): Promise<Checkpoint[]> {
    return this.#core.runtime.checkpoints.list(this.#core, page);
  }

  /** What a rewind would restore, keep and miss. No file changes. */
  previewRewind(checkpointId: string): Promise<RewindPreview> {
    return this.#core.runtime.checkpoints.preview(this.#core, checkpointId);
  }

  /** Puts back the files, the conversation or both. A file that someone else has changed since is left alone. */
  async rewind(checkpointId: string, options?: RewindOptions, acting?: Acting): Promise<RewindResult> {
    return this.#core.runtime.checkpoints.rewind(this.#core, checkpointId, options, this.#actor(acting));
  }

  /** Puts back the files that one call changed. */
  async undo(callId: string, acting?: Acting): Promise<RewindResult> {
    return this.#core.runtime.checkpoints.undo(this.#core, callId, this.#actor(acting));
  }

  /** Cancels every open call of this user, in every session and process, and blocks more until `resume`. */
  async panic(acting?: Acting): Promise<void> {
    return setPanic(this.#core.runtime, this.#core, true, this.#actor(acting));
  }

  async resume(acting?: Acting): Promise<void> {
    return setPanic(this.#core.runtime, this.#core, false, this.#actor(acting));
  }

  /** A page of this session's audit rows, newest first. */
  audit(filter: Omit<AuditFilter, 'sessionId'> = {}): Promise<AuditPage> {
    return new AuditLog(this.#core.store).list({ ...filter, sessionId: this.id });
  }

  /** A value that the session's clients see too. */
  getState<Value>(key: string): Value | undefined {
    return copyJson(this.#core.state(key));
  }

  /** Null removes the key. `title` names the session in lists. */
  setState(key: string, value: unknown): Promise<void> {
    return setState(this.#core, key, value);
  }

  /** Private values of the session, of this user's workspace, or of this user. */
  notes(scope: Scope = 'session'): Notebook {
    return new Notebook(this.#core.store, this.#core.scopes[scope].key);
  }

  /** Tells of every event from now on, from any process. Gives the function that stops it. */
  subscribe(listener: (event: SessionEvent) => void): () => void {
    const { scopes, runtime } = this.#core;
    const guarded = ({ json }: StoredEvent): void =>
      void this.#core.runtime.inBackground('A listener', async () => listener(JSON.parse(json)));
    runtime.sessions.inUse.add(guarded);
    for (const scope of Object.values(scopes)) scope.listeners.add(guarded);
    return () => {
      runtime.sessions.inUse.delete(guarded);
      for (const scope of Object.values(scopes)) scope.listeners.delete(guarded);
    };
  }

  /** Cancels its open calls and tasks, and drops its rules and its mode. Its history stays. */
  async end(acting?: Acting): Promise<void> {
    return endSession(this.#core, this.#actor(acting));
  }

  #actor(acting?: Acting): Actor {
    return actorOf(acting, this.owner);
  }
}
