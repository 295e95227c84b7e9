import type {
  Approval,
  Call,
  History,
  Live,
  Message,
  SessionEvent,
  SessionInfo,
  Snapshot,
} from '@countersign/protocol';
import { approvalOf } from '@countersign/protocol/view';
import type { Client, Connection, TimelineItem } from './client.ts';
import { createTopicStore } from './topic-store.ts';

/** Characters of a running call's output that the page keeps, counted from the end. */
const outputLimit = 200_000;

/** The page's copy of a session: what the server sends goes in, and topics come out. */
export interface Mirror {
  view: Pick<Client, 'get' | 'watch' | 'onEvent' | 'loadEarlier'>;
  connection(connection: Connection): void;
  snapshot(snapshot: Snapshot): void;
  event(event: SessionEvent): void;
  live(live: Live): void;
  sessions(changed: readonly SessionInfo[]): void;
}

export function createMirror(request: Client['request']): Mirror {
  const { get, set, watch, topics, publish } = createTopicStore();
  const eventListeners = new Set<(event: SessionEvent) => void>();
  // Kept apart from the messages, because text can overtake the stored event that starts its message.
  const streamed = new Map<string, string>();
  let snapshots = 0;

  function putCalls(calls: Call[]): void {
    const asking = calls.filter(({ id, approval }) => approval || get(`call:${id}`)?.approval);
    for (const call of calls) set(`call:${call.id}`, call);
    // A waiting call's output is that of a trial run, and no part of what the real run will print.
    for (const { id } of [...asking, ...calls.filter(({ result }) => result)]) set(`output:${id}`, undefined);
    if (asking.length === 0) return;
    const ids = new Set(asking.map(({ id }) => id));
    const others = get('pending').filter(({ callId }) => !ids.has(callId));
    // By the call's place, so that a question which is asked again or updated keeps its turn.
    const place = ({ callId }: Approval): number => get(`call:${callId}`)?.position ?? 0;
    const pending = [...others, ...asking.flatMap((call) => approvalOf(call) ?? [])];
    set(
      'pending',
      pending.sort((a, b) => place(a) - place(b)),
    );
  }

  function putMessage(message: Message): void {
    if (!message.streaming) streamed.delete(message.id);
    set(`message:${message.id}`, { ...message, text: streamed.get(message.id) ?? message.text });
  }

  function put(calls: Call[], messages: Message[]): void {
    const unseen = (kind: TimelineItem['kind'], entries: (Call | Message)[]): TimelineItem[] =>
      entries.filter(({ id }) => !get(`${kind}:${id}`)).map(({ id, position }) => ({ kind, id, position }));
    const items = [...unseen('call', calls), ...unseen('message', messages)];
    putCalls(calls);
    messages.forEach(putMessage);
    if (items.length > 0) {
      set(
        'timeline',
        [...get('timeline'), ...items].sort((a, b) => a.position - b.position),
      );
    }
  }

  function putHistory({ calls, messages, earlier }: History): void {
    // What is already here came by an event, and may be newer than the page.
    put(
      calls.filter(({ id }) => !get(`call:${id}`)),
      messages.filter(({ id }) => !get(`message:${id}`)),
    );
    set('earlier', earlier);
    publish();
  }

  return {
    view: {
      get,
      watch,
      onEvent(listener) {
        eventListeners.add(listener);
        return () => eventListeners.delete(listener);
      },
      async loadEarlier() {
        const before = get('earlier');
        const askedAt = snapshots;
        if (before === undefined) return;
        const page = await request('sessions.history', { before });
        if (askedAt === snapshots && before === get('earlier')) putHistory(page);
      },
    },
    connection(connection) {
      set('connection', connection);
      publish();
    },
    snapshot(snapshot) {
      snapshots++;
      streamed.clear();
      for (const topic of topics()) if (topic !== 'connection' && topic !== 'sessions') set(topic, undefined);
      for (const [key, value] of Object.entries(snapshot.state)) set(`state:${key}`, value);
      set('workspace', snapshot.workspace);
      putHistory(snapshot);
    },
    event(event) {
      if (event.type === 'call') put([event.call], []);
      if (event.type === 'message') put([], [event.message]);
      if (event.type === 'state') set(`state:${event.key}`, event.value ?? undefined);
      publish();
      for (const listener of [...eventListeners]) listener(event);
    },
    live({ type, id, text, replace }) {
      const after = (before = ''): string => (replace ? text : before + text);
      const message = get(`message:${id}`);
      if (type === 'output') {
        if (!get(`call:${id}`)?.result) set(`output:${id}`, after(get(`output:${id}`)).slice(-outputLimit));
      } else if (!message || message.streaming) {
        streamed.set(id, after(streamed.get(id) ?? message?.text));
        if (message) putMessage(message);
      }
      publish();
    },
    sessions(changed) {
      const byId = new Map([...get('sessions'), ...changed].map((session) => [session.id, session]));
      set(
        'sessions',
        [...byId.values()].sort((a, b) => b.createdAt - a.createdAt),
      );
      publish();
    },
  };
}
