import type { Live, Snapshot } from '@countersign/protocol';
import { openCalls } from '../store/calls.ts';
import { eventsBetween } from '../store/events.ts';
import { loadHistory } from '../store/timeline.ts';
import type { StoredEvent } from '../store/transaction.ts';
import type { SessionCore } from './session-core.ts';

export interface Follower {
  snapshot(snapshot: Snapshot): void;
  resumed(): void;
  event(event: StoredEvent): void;
  live(live: Live): void;
  failed(error: unknown): void;
}

/** Further behind than this, a snapshot is the cheaper way to catch up. */
const maxResumeDistance = 5000;

export async function takeSnapshot(core: SessionCore): Promise<Snapshot> {
  const { seq } = core.store;
  const { runtime, always, workspace, session } = core.scopes;
  const state = Object.fromEntries([...runtime.state, ...always.state, ...workspace.state, ...session.state]);
  const history = await loadHistory(core.store, core.id);
  const inHistory = new Set(history.calls.map((call) => call.id));
  const open = (await openCalls(core.store, core.id)).filter((call) => !inHistory.has(call.id));
  return {
    ...history,
    calls: [...open, ...history.calls].sort((a, b) => a.position - b.position),
    sessionId: core.id,
    workspace: core.workspace,
    seq,
    state: { ...state, mode: core.mode() },
  };
}

/** Several scopes can hold these, or none, so a client gets the value that is in force. */
function inForce(core: SessionCore, stored: StoredEvent): StoredEvent {
  const { event } = stored;
  if (event.type !== 'state' || !['panic', 'mode', 'modeChosenOver', 'hostMode'].includes(event.key))
    return stored;
  const resolved =
    event.key === 'panic'
      ? { ...event, value: core.state('panic') ?? null }
      : { ...event, key: 'mode', value: core.mode() };
  return { ...stored, event: resolved, json: JSON.stringify(resolved) };
}

/**
 * Sends a snapshot, or the events after `since`, and then every later event once, in order. A snapshot may be
 * newer than its number, which is harmless, because each event sets its value outright.
 */
export function follow(core: SessionCore, since: number | undefined, follower: Follower): () => void {
  const scopes = Object.values(core.scopes);
  let heldBack: StoredEvent[] | undefined;
  let stopped = false;

  function onEvent(stored: StoredEvent): void {
    if (heldBack) heldBack.push(stored);
    else {
      follower.event(inForce(core, stored));
      if (stored.event.type === 'rewound') catchUp().catch(follower.failed);
    }
  }
  const onLive = (live: Live): void => void (heldBack || follower.live(live));

  async function catchUp(after?: number): Promise<void> {
    const later: StoredEvent[] = [];
    heldBack = later;
    const { seq } = core.store;
    const near = after !== undefined && after <= seq && seq - after <= maxResumeDistance;
    const keys = scopes.map((scope) => scope.key);
    const missed = near ? await eventsBetween(core.store, keys, after, seq) : undefined;
    const resumable = missed && !missed.some(({ event }) => event.type === 'rewound');
    const snapshot = resumable ? undefined : { ...(await takeSnapshot(core)), seq };
    if (stopped) return;
    if (snapshot) follower.snapshot(snapshot);
    else {
      for (const stored of missed ?? []) follower.event(inForce(core, stored));
      follower.resumed();
    }
    for (const live of core.live.soFar()) follower.live(live);
    heldBack = undefined;
    for (const stored of later) onEvent(stored);
  }

  for (const scope of scopes) scope.listeners.add(onEvent);
  core.live.listeners.add(onLive);
  catchUp(since).catch(follower.failed);
  return () => {
    stopped = true;
    for (const scope of scopes) scope.listeners.delete(onEvent);
    core.live.listeners.delete(onLive);
  };
}
