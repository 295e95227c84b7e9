import type {
  Actor,
  Approval,
  Call,
  ErrorInfo,
  Message,
  RequestInput,
  RequestName,
  RequestOutput,
  Role,
  SessionEvent,
  SessionInfo,
} from '@countersign/protocol';

export interface Connection {
  /** `connecting` lasts until the first attempt ends. `open` means that the session is up to date. */
  status: 'connecting' | 'open' | 'offline' | 'refused';
  /** Why the server refused. */
  error?: ErrorInfo;
  principal?: Actor & { roles: Role[] };
}

export interface TimelineItem {
  kind: 'call' | 'message';
  id: string;
  position: number;
}

/** Everything that a client knows. Each topic is read and watched alone, and its value is never mutated. */
export interface Topics {
  connection: Connection;
  /** The open questions, oldest first. */
  pending: readonly Approval[];
  /** The calls and messages loaded so far, oldest first. */
  timeline: readonly TimelineItem[];
  /** The position before which there is more history. */
  earlier: number | undefined;
  workspace: string | undefined;
  /** Filled once `sessions.list` has been requested. */
  sessions: readonly SessionInfo[];
  [call: `call:${string}`]: Call | undefined;
  [message: `message:${string}`]: Message | undefined;
  /** What a running call has printed. */
  [output: `output:${string}`]: string | undefined;
  [state: `state:${string}`]: unknown;
}
export type Topic = keyof Topics;

/** One session of a runtime, as a page sees it. It needs no framework. */
export interface Client {
  readonly sessionId: string;
  /** Where the runtime is mounted, as it was given. The in-memory client has none. */
  readonly url?: string;
  /** Stays connected until every caller has called the function that it got. */
  connect(): () => void;
  /** Rejects with a `RequestError`. It waits for the first connection, but is never kept for a later one. */
  request<Name extends RequestName>(name: Name, input: RequestInput<Name>): Promise<RequestOutput<Name>>;
  get<Name extends Topic>(topic: Name): Topics[Name];
  /** The value that a server render sees, and so the value that hydration must start from. */
  getInitial<Name extends Topic>(topic: Name): Topics[Name];
  watch(topic: Topic, listener: () => void): () => void;
  /** Called with each event after the topics reflect it. */
  onEvent(listener: (event: SessionEvent) => void): () => void;
  /** Adds the previous page of history to the timeline. */
  loadEarlier(): Promise<void>;
}
