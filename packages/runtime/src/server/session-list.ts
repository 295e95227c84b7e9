import type { SessionInfo } from '@countersign/protocol';
import { LRUCache } from 'lru-cache';
import type { RuntimeCore } from '../runtime-core.ts';
import { type ListedSession, listSessions, sessionOfScope } from '../store/sessions.ts';
import type { StoredEvent } from '../store/transaction.ts';
import { mayUse, ownerOf, type Principal } from './principal.ts';

const settleMs = 100;

/** The sessions among these that a principal may see, without their owners. */
export async function visibleTo(principal: Principal, sessions: ListedSession[]): Promise<SessionInfo[]> {
  const visible: SessionInfo[] = [];
  for (const { owner, ...info } of sessions)
    if (await mayUse(principal, { id: info.id, owner })) visible.push(info);
  return visible;
}

export async function sessionsOf(
  { store, workspace }: RuntimeCore,
  principal: Principal,
): Promise<SessionInfo[]> {
  const { sessions } = principal;
  if (sessions === undefined)
    return visibleTo(principal, await listSessions(store, workspace, { owner: ownerOf(principal) }));
  if (typeof sessions !== 'object') return visibleTo(principal, await listSessions(store, workspace));
  const named = (await Promise.all(sessions.map((id) => listSessions(store, workspace, { id })))).flat();
  return visibleTo(
    principal,
    named.sort((a, b) => b.createdAt - a.createdAt),
  );
}

/** Tells listeners of sessions that are new, renamed, or have another number of waiting calls. */
export class SessionWatch {
  readonly listeners = new Set<(changed: ListedSession[]) => void>();
  readonly #runtime: RuntimeCore;
  readonly #touched = new Set<string>();
  readonly #told = new LRUCache<string, string>({ max: 10_000 });
  #timer: NodeJS.Timeout | undefined;

  constructor(runtime: RuntimeCore) {
    this.#runtime = runtime;
    runtime.store.eventListeners.add(this.#onEvent);
  }

  close(): void {
    this.#runtime.store.eventListeners.delete(this.#onEvent);
    clearTimeout(this.#timer);
  }

  readonly #onEvent = ({ scope, event }: StoredEvent): void => {
    if (this.listeners.size === 0) {
      if (this.#told.size > 0) this.#told.clear();
      return;
    }
    const id = sessionOfScope(scope);
    if (id === undefined || (event.type !== 'call' && event.type !== 'state')) return;
    this.#touched.add(id);
    this.#timer ??= setTimeout(
      () => this.#runtime.inBackground('Listing sessions', () => this.#tell()),
      settleMs,
    ).unref();
  };

  async #tell(): Promise<void> {
    const ids = [...this.#touched];
    this.#touched.clear();
    this.#timer = undefined;
    const { store, workspace } = this.#runtime;
    const sessions = (await Promise.all(ids.map((id) => listSessions(store, workspace, { id })))).flat();
    const changed = sessions.filter((session) => this.#told.get(session.id) !== JSON.stringify(session));
    for (const session of changed) this.#told.set(session.id, JSON.stringify(session));
    if (changed.length > 0) for (const listener of this.listeners) listener(changed);
  }
}
