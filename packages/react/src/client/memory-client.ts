import type {
  Answer,
  Call,
  EndStatus,
  Live,
  Message,
  RequestInput,
  RequestName,
  RequestOutput,
  SessionEvent,
  SessionInfo,
} from '@countersign/protocol';
import type { Client, Connection } from './client.ts';
import { createMirror } from './mirror.ts';
import { RequestError } from './request-error.ts';

export type RequestHandlers = {
  [Name in RequestName]?: (
    input: RequestInput<Name>,
    client: MemoryClient,
  ) => RequestOutput<Name> | Promise<RequestOutput<Name>>;
};

export interface MemoryClientOptions {
  sessionId?: string;
  workspace?: string;
  calls?: Call[];
  messages?: Message[];
  state?: Record<string, unknown>;
  sessions?: SessionInfo[];
  /** Says that there is history before this position, which a `sessions.history` handler gives. */
  earlier?: number;
  connection?: Partial<Connection>;
  /** Replies to requests, beside or in place of the built-in ones. */
  handlers?: RequestHandlers;
}

type Unnumbered<Event> = Event extends unknown ? Omit<Event, 'seq'> : never;

/** A client with no server, which a story or a test drives. */
export interface MemoryClient extends Client {
  /** Every request so far, oldest first. */
  readonly requests: readonly { name: RequestName; input: unknown }[];
  /** Every answer that the built-in handler accepted. */
  readonly answers: readonly Answer[];
  /** Adds a call, or replaces the one with its id. */
  putCall(call: Call): void;
  putMessage(message: Message): void;
  setState(key: string, value: unknown): void;
  emit(event: Unnumbered<SessionEvent>): void;
  live(live: Live): void;
  putSession(session: SessionInfo): void;
  setConnection(connection: Partial<Connection>): void;
}

const you: Connection['principal'] = { id: 'you', name: 'You', roles: ['approver'] };

const refusal = (code: string, message: string): RequestError =>
  new RequestError({ code, message, retryable: code === 'offline' });

function ended(call: Call, status: EndStatus): Call {
  const { id, tool, digest } = call;
  const receipt = {
    id: `receipt-${id}`,
    callId: id,
    tool,
    version: '1',
    digest,
    status,
    endedAt: Date.now(),
  };
  return { ...call, status, approval: undefined, result: { status, text: '', receipt } };
}

/**
 * @example
 * const client = createMemoryClient({ calls: [waitingCall({ summary: 'Refund $40' })] });
 * <CountersignProvider client={client}><ApprovalCard /></CountersignProvider>
 */
export function createMemoryClient(options: MemoryClientOptions = {}): MemoryClient {
  const { sessionId = 'main', workspace = '/workspace', calls = [], messages = [], state = {} } = options;
  const requests: { name: RequestName; input: unknown }[] = [];
  const answers: Answer[] = [];
  let seq = 0;

  function known(callId: string): Call {
    const call = client.get(`call:${callId}`);
    if (!call) throw refusal('not-found', `There is no call ${callId}.`);
    return call;
  }

  const handlers: RequestHandlers = {
    'approvals.answer'({ approvalId, answer }) {
      const approval = client.get('pending').find(({ id }) => id === approvalId);
      if (!approval) throw refusal('already-answered', 'This question is no longer open.');
      if (approval.digest !== answer.digest) throw refusal('stale-digest', 'The plan has changed.');
      answers.push(answer);
      const { decision: verdict, reason, hunks, remember } = answer;
      const decision = {
        verdict,
        reason,
        hunks,
        remember: remember && { ...remember, match: remember.match ?? 'similar' },
        edited: answer.input !== undefined,
        trial: answer.trial !== undefined,
        by: client.get('connection').principal,
        at: Date.now(),
      };
      client.putCall({ ...ended(known(approval.callId), verdict === 'allow' ? 'done' : 'denied'), decision });
      return null;
    },
    'approvals.list': () => [...client.get('pending')],
    'calls.get': ({ callId }) => known(callId),
    'calls.cancel'({ callId }) {
      client.putCall(ended(known(callId), 'cancelled'));
      return null;
    },
    'sessions.list': () => [...client.get('sessions')],
    ...options.handlers,
  };

  const request: Client['request'] = async (name, input) => {
    if (client.get('connection').status !== 'open') throw refusal('offline', 'The client is offline.');
    requests.push({ name, input });
    const handler = handlers[name] as ((input: unknown, client: MemoryClient) => never) | undefined;
    if (!handler) throw refusal('unknown-request', `Give createMemoryClient a handler for ${name}.`);
    return handler(input, client);
  };
  const mirror = createMirror(request);

  const client: MemoryClient = {
    ...mirror.view,
    sessionId,
    requests,
    answers,
    request,
    getInitial: mirror.view.get,
    connect: () => () => {},
    emit: (event) => mirror.event({ ...event, seq: ++seq }),
    putCall: (call) => client.emit({ type: 'call', call }),
    putMessage: (message) => client.emit({ type: 'message', message }),
    setState: (key, value) => client.emit({ type: 'state', key, value }),
    live: mirror.live,
    putSession: (session) => mirror.sessions([session]),
    setConnection: (connection) => mirror.connection({ status: 'open', principal: you, ...connection }),
  };
  mirror.snapshot({ sessionId, workspace, seq, calls, messages, state, earlier: options.earlier });
  mirror.sessions(options.sessions ?? []);
  client.setConnection(options.connection ?? {});
  return client;
}
