import { randomUUID } from 'node:crypto';
import { idSchema, type Live, type RuleSource } from '@countersign/protocol';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { reconsiderWaitingCalls } from '../calls/reconsider.ts';
import { CountersignError } from '../countersign-error.ts';
import { checkWorkspace } from '../options.ts';
import { parse } from '../parse.ts';
import type { RuntimeCore } from '../runtime-core.ts';
import {
  createSession,
  loadSession,
  type SessionRecord,
  sessionOfScope,
  sessionScope,
} from '../store/sessions.ts';
import type { StoredEvent } from '../store/transaction.ts';
import { locate } from '../workspace/location.ts';
import { reactToEvent } from './react-to-event.ts';
import { ScopeMirror } from './scope.ts';
import { SessionCore } from './session-core.ts';
import { WeakValues } from './weak-values.ts';

/** The owner of a session that names none: the one person of a single-user app. */
export const localUser = 'local';

const sessionOptionsSchema = z.strictObject({
  /** A known id resumes its session. */
  id: idSchema.optional(),
  workspace: z.string().min(1).optional(),
  /** The user whose session it is. Rules that outlast a session reach only this user's other sessions. */
  owner: idSchema.optional(),
});
export type SessionOptions = z.input<typeof sessionOptionsSchema>;

/** Idle sessions that are kept, so that a client with one request at a time does not load its session for each. */
const recentSessions = 1000;

/**
 * The sessions that this process has in memory, and the routing of events to them. One that nothing refers to is
 * let go, and loaded again when it is needed, so there are never two of it.
 */
export class OpenSessions {
  /** Whatever must keep its session in memory although no caller refers to it, such as a listener. */
  readonly inUse = new Set<object>();
  readonly #cores = new WeakValues<SessionCore>();
  readonly #recent = new LRUCache<string, SessionCore>({ max: recentSessions });
  readonly #opening = new Map<string, Promise<SessionCore>>();
  readonly #mirrors = new WeakValues<ScopeMirror>();
  readonly #runtime: RuntimeCore;

  constructor(runtime: RuntimeCore) {
    this.#runtime = runtime;
    runtime.store.eventListeners.add((event) => this.#route(event));
    runtime.store.broadcastListeners.add((message) => {
      runtime.inBackground('Relaying live text', async () => {
        const [sessionId, live] = JSON.parse(message) as [string, Live];
        this.#cores.get(sessionId)?.live.write(live, true);
      });
    });
  }

  inMemory(): SessionCore[] {
    return this.#cores.values();
  }

  /** A stored session, if there is one. */
  async find(id: string): Promise<SessionCore | undefined> {
    const known = this.#recent.get(id) ?? this.#cores.get(id);
    if (known) return known;
    const record = await loadSession(this.#runtime.store, id);
    return record && this.open(record);
  }

  async findOrCreate(options: SessionOptions): Promise<SessionCore> {
    const { dataDir } = this.#runtime;
    const {
      id = randomUUID(),
      owner,
      workspace,
    } = parse(sessionOptionsSchema, options, 'invalid-options', 'The session');
    const core =
      (await this.find(id)) ??
      (await this.#create({
        id,
        owner: owner ?? localUser,
        workspace: checkWorkspace(workspace ?? this.#runtime.workspace, dataDir),
        namedWorkspace: workspace === undefined ? 0 : 1,
      }));
    const wanted = { owner, workspace: workspace && locate(process.cwd(), workspace).realPath };
    for (const key of ['owner', 'workspace'] as const) {
      if (wanted[key] !== undefined && wanted[key] !== core[key]) {
        throw new CountersignError('conflict', `The session ${id} has another ${key}. Use a new id.`);
      }
    }
    if (core.foreign && workspace === undefined) {
      const message = `The session ${id} belongs to the workspace ${core.workspace}. Use another id, or another dataDir.`;
      throw new CountersignError('conflict', message);
    }
    return core;
  }

  open(record: SessionRecord): Promise<SessionCore> {
    const known = this.#cores.get(record.id);
    if (known) return Promise.resolve(known);
    const opening =
      this.#opening.get(record.id) ?? this.#load(record).finally(() => this.#opening.delete(record.id));
    this.#opening.set(record.id, opening);
    return opening;
  }

  #route(stored: StoredEvent): void {
    const mirror = this.#mirrors.get(stored.scope);
    if (!mirror) return;
    mirror.receive(stored);
    const id = sessionOfScope(stored.scope);
    const reached =
      id === undefined
        ? this.inMemory().filter(({ scopes }) => Object.values(scopes).includes(mirror))
        : [this.#cores.get(id)];
    for (const core of reached) if (core) reactToEvent(core, stored.event);
  }

  async #create(record: SessionRecord): Promise<SessionCore> {
    return this.open(await this.#runtime.store.commit((tx) => createSession(tx, record)));
  }

  async #load(record: SessionRecord): Promise<SessionCore> {
    const [session, workspace, always, runtime] = await Promise.all([
      this.#mirror(sessionScope(record.id), 'session'),
      this.#mirror(`workspace:${JSON.stringify([record.owner, record.workspace])}`, 'workspace'),
      this.#mirror(`user:${record.owner}`, 'always'),
      this.#mirror('runtime', 'host'),
    ]);
    const core = new SessionCore(this.#runtime, record, { session, workspace, always, runtime });
    this.#cores.set(core.id, core);
    this.#recent.set(core.id, core);
    // Rules may have changed while nobody had the session open.
    reconsiderWaitingCalls(core);
    return core;
  }

  #mirror(key: string, source: RuleSource): Promise<ScopeMirror> {
    let mirror = this.#mirrors.get(key);
    if (!mirror) {
      mirror = new ScopeMirror(this.#runtime.store, key, source);
      this.#mirrors.set(key, mirror);
      mirror.loaded.catch(() => this.#mirrors.delete(key));
    }
    return mirror.loaded;
  }
}
