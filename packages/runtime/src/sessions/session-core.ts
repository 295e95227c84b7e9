import type { Live, Mode, Scope, Subagent } from '@countersign/protocol';
import type { HeldCall } from '../calls/held-call.ts';
import type { DiffService } from '../diffs/diff-service.ts';
import type { RuntimeCore } from '../runtime-core.ts';
import { type AuditEntry, appendAudit } from '../store/audit.ts';
import { loadContent } from '../store/contents.ts';
import type { SessionRecord } from '../store/sessions.ts';
import type { Store } from '../store/store.ts';
import type { Transaction } from '../store/transaction.ts';
import { LiveText } from './live-text.ts';
import { Resources } from './resources.ts';
import type { ScopeMirror } from './scope.ts';
import { Unsettled } from './unsettled.ts';
import { Waiters } from './waiters.ts';

/** What this process knows of one session. Hosts get a `Session`, which hides it. */
export class SessionCore {
  readonly id: string;
  readonly owner: string;
  readonly workspace: string;
  /** A runtime on another folder made it there. Projects share a data folder, and so may pick the same id. */
  readonly foreign: boolean;
  readonly runtime: RuntimeCore;
  readonly store: Store;
  readonly diffs: DiffService;
  readonly scopes: Record<Scope | 'runtime', ScopeMirror>;
  /** The calls that are being planned or run here and now. A waiting call is only in the store. */
  held = new Map<string, HeldCall>();
  readonly waiters = new Waiters();
  readonly resources: Resources = new Resources(this);
  readonly unsettled = new Unsettled();
  readonly live: LiveText;
  /** Resolves once every call made so far is known to be new or a repeat. */
  lastLookUp: Promise<void> = Promise.resolve();

  constructor(runtime: RuntimeCore, record: SessionRecord, scopes: SessionCore['scopes']) {
    this.id = record.id;
    this.owner = record.owner;
    this.workspace = record.workspace;
    this.foreign = !record.namedWorkspace && record.workspace !== runtime.workspace;
    this.runtime = runtime;
    this.store = runtime.store;
    this.diffs = runtime.diffs;
    this.scopes = scopes;
    this.live = new LiveText((live: Live) => {
      if (runtime.lease.hasPeers) runtime.store.broadcast(JSON.stringify([this.id, live]));
    });
  }

  /** Rises with every change that could alter a verdict. */
  get policyVersion(): number {
    const { session, workspace, always, runtime } = this.scopes;
    return Math.max(
      session.policyVersion,
      workspace.policyVersion,
      always.policyVersion,
      runtime.policyVersion,
    );
  }

  /** A value from the narrowest scope that has it. */
  state<Value>(key: string): Value | undefined {
    const { session, workspace, always, runtime } = this.scopes;
    const value = session.state.get(key) ?? workspace.state.get(key) ?? always.state.get(key);
    return (value ?? runtime.state.get(key)) as Value | undefined;
  }

  /** A mode that a person chose holds only while the host's own mode is the one that they chose it over. */
  mode(subagent?: Subagent): Mode {
    if (subagent?.readOnly) return 'plan';
    const { mode } = this.runtime.settings;
    return this.state('modeChosenOver') === mode ? (this.state('mode') ?? mode) : mode;
  }

  /** The contents of a file that one of this session's diffs shows. */
  contents(hash: string): Promise<Buffer> {
    return loadContent(this.store, this.id, hash);
  }

  audit(tx: Transaction, entry: Omit<AuditEntry, 'sessionId' | 'owner' | 'workspace'>): Promise<void> {
    return appendAudit(tx, { ...entry, sessionId: this.id, owner: this.owner, workspace: this.workspace });
  }
}
