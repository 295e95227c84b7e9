import { setMaxListeners } from 'node:events';
import type { SessionInfo } from '@countersign/protocol';
import { assemble } from './assemble.ts';
import { AuditLog } from './audit/audit-log.ts';
import { drainCalls } from './calls/drain.ts';
import { CountersignError } from './countersign-error.ts';
import type { RuntimeOptions } from './options.ts';
import type { RuntimeCore } from './runtime-core.ts';
import { Notebook } from './sessions/notebook.ts';
import { localUser, type SessionOptions } from './sessions/open-sessions.ts';
import { setPanic } from './sessions/panic.ts';
import { type Acting, actorOf, Session } from './sessions/session.ts';
import type { SessionCore } from './sessions/session-core.ts';
import type { Lease } from './store/lease.ts';
import { saveValue } from './store/scopes.ts';
import { listSessions } from './store/sessions.ts';
import type { Tool } from './tools/tool.ts';
import { startUpkeep } from './upkeep.ts';

export interface Runtime {
  /** Real paths. */
  readonly workspace: string;
  readonly dataDir: string;
  readonly audit: AuditLog;
  /** Fires as `close` begins, before any call is stopped. */
  readonly closing: AbortSignal;
  /** Opens a new session, or resumes the one with this id. */
  openSession(options?: SessionOptions): Promise<Session>;
  /** The newest 1,000 sessions, of everyone or of one owner. */
  listSessions(only?: { owner: string }): Promise<(SessionInfo & { owner: string })[]>;
  /** Private values that belong to no session or user. */
  notes(): Notebook;
  /** Who this process is among those that share the store, and which of them are alive. */
  readonly lease: Pick<Lease, 'holder' | 'liveHolders'>;
  /** Adds tools while it runs. Gives the function that takes them out again. */
  addTools(tools: readonly Tool[]): () => void;
  /** Cancels every open call of every user and process, and blocks more until `resume`. */
  panic(acting?: Acting): Promise<void>;
  resume(acting?: Acting): Promise<void>;
  /** Gives running calls `graceMs` (2 s by default) to end, then cancels them. Waiting calls go on waiting. */
  close(options?: { graceMs?: number }): Promise<void>;
}

const cores = new WeakMap<Runtime, RuntimeCore>();
const sessions = new WeakMap<SessionCore, Session>();

export function coreOf(runtime: Runtime): RuntimeCore {
  const core = cores.get(runtime);
  if (!core)
    throw new CountersignError('invalid-options', 'Expected the runtime that `await createRuntime()` gave.');
  return core;
}

export function sessionOf(core: SessionCore): Session {
  return sessions.getOrInsertComputed(core, () => new Session(core));
}

/**
 * Starts a runtime: the tools, the permission engine and their store.
 *
 * ```ts
 * const runtime = await createRuntime({ workspace: '/path/to/project' });
 * const session = await runtime.openSession();
 * const result = await session.call('read_file', { path: 'README.md' });
 * ```
 */
export async function createRuntime(options: RuntimeOptions): Promise<Runtime> {
  await using undo = new AsyncDisposableStack();
  const core = await assemble(options, undo);
  const { store, settings, tools, workspace, dataDir } = core;
  // Its event tells a client that resumes across a restart that the mode in force has changed.
  await store.commit((tx) => saveValue(tx, 'state', 'runtime', 'hostMode', settings.mode));
  await core.lease.renew();
  undo.defer(() => core.inBackground('Releasing the lease', () => core.lease.release()));
  undo.defer(startUpkeep(core));
  const shutdown = undo.move();

  const closing = new AbortController();
  // Every running turn of a model loop may listen.
  setMaxListeners(0, closing.signal);
  let closed: Promise<void> | undefined;
  const runtime: Runtime = {
    workspace,
    dataDir,
    audit: new AuditLog(store),
    closing: closing.signal,
    openSession: async (session = {}) => sessionOf(await core.sessions.findOrCreate(session)),
    listSessions: (only) => listSessions(store, workspace, only),
    notes: () => new Notebook(store, 'runtime'),
    lease: { holder: core.lease.holder, liveHolders: () => core.lease.liveHolders() },
    addTools: (added) => tools.add(added),
    panic: async (acting) => setPanic(core, undefined, true, actorOf(acting, localUser)),
    resume: async (acting) => setPanic(core, undefined, false, actorOf(acting, localUser)),
    close({ graceMs = 2000 } = {}) {
      closing.abort();
      closed ??= drainCalls(core, graceMs).finally(() => shutdown.disposeAsync());
      return closed;
    },
  };
  cores.set(runtime, core);
  return runtime;
}
