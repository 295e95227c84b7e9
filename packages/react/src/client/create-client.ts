import type { ClientFrame, ErrorInfo, ServerFrame, SessionInfo } from '@countersign/protocol';
import { protocolVersion } from '@countersign/protocol/view';
import type { Client, Connection } from './client.ts';
import { createMirror } from './mirror.ts';
import { RequestError } from './request-error.ts';
import { blankTopic } from './topic-store.ts';

export interface ClientOptions {
  /** Where the server is mounted. It may be relative to the page. */
  url: string;
  sessionId: string;
  /** A function is asked before every connection. Leave it out when a cookie authenticates. */
  token?: string | (() => string | undefined | Promise<string | undefined>);
}

interface OpenRequest {
  name: string;
  frame: string;
  resolve(output: never): void;
  reject(error: RequestError): void;
}

const offline: ErrorInfo = { code: 'offline', message: 'The runtime cannot be reached.', retryable: true };
const firstDelay = 250;
const longestDelay = 10_000;

function socketUrl(url: string): URL {
  const address = new URL(url, globalThis.document?.baseURI);
  address.protocol = address.protocol.replace('http', 'ws');
  address.pathname = address.pathname.replace(/\/?$/, '/ws');
  address.hash = '';
  return address;
}

/** A client that reconnects and resumes from its last event. Nothing happens until `connect()`. */
export function createClient({ url, sessionId, token }: ClientOptions): Client {
  const requests = new Map<number | string, OpenRequest>();
  let lastId = 0;
  let since: number | undefined;
  let users = 0;
  let failures = 0;
  /** Ends the present attempt to connect, or the wait for the next. */
  let end: (() => void) | undefined;
  /** Set while the session is up to date. */
  let ready: WebSocket | undefined;

  const request: Client['request'] = (name, input) =>
    new Promise((resolve, reject) => {
      const { status, error = offline } = mirror.view.get('connection');
      if (!ready && status !== 'connecting') throw new RequestError(error);
      const id = ++lastId;
      const frame = JSON.stringify({ type: 'request', id, name, sessionId, input } satisfies ClientFrame);
      requests.set(id, { name, frame, resolve, reject });
      ready?.send(frame);
    });
  const mirror = createMirror(request);

  function disconnect(connection: Connection): void {
    end?.();
    end = ready = undefined;
    for (const { reject } of requests.values()) reject(new RequestError(connection.error ?? offline));
    requests.clear();
    mirror.connection(connection);
  }

  function retry(error?: ErrorInfo): void {
    const { principal, status } = mirror.view.get('connection');
    // With no question to draw, a card shows nothing, and a stale token would look like a page that does not work.
    if (error && status !== 'refused') console.warn(`Countersign could not connect: ${error.message}`);
    disconnect({ status: error ? 'refused' : 'offline', error, principal });
    // A cookie or a token function may do better next time. The same version or token will not.
    if (error?.code === 'unsupported-version') return;
    if (error?.code === 'unauthenticated' && typeof token === 'string') return;
    const delay = Math.min(firstDelay * 2 ** failures++, longestDelay);
    const timer = setTimeout(open, delay * (0.5 + Math.random() / 2));
    globalThis.addEventListener?.('online', open);
    end = () => {
      clearTimeout(timer);
      globalThis.removeEventListener?.('online', open);
    };
  }

  function listen(socket: WebSocket, given: string | undefined): void {
    const send = (frame: ClientFrame): void => socket.send(JSON.stringify(frame));
    let principal: Connection['principal'];

    function caughtUp(): void {
      if (ready) return;
      ready = socket;
      failures = 0;
      for (const { frame } of requests.values()) socket.send(frame);
      mirror.connection({ status: 'open', principal });
    }

    function receive(frame: ServerFrame): void {
      switch (frame.type) {
        case 'welcome':
          principal = frame.principal;
          send({ type: 'subscribe', sessionId, since });
          break;
        case 'snapshot':
          since = frame.snapshot.seq;
          mirror.snapshot(frame.snapshot);
          caughtUp();
          break;
        case 'resumed':
          caughtUp();
          break;
        case 'event':
          // Until the snapshot that follows a rewind has come, there is nothing sound to resume from.
          since = frame.event.type === 'rewound' || since === undefined ? undefined : frame.event.seq;
          mirror.event(frame.event);
          break;
        case 'live':
          mirror.live(frame.live);
          break;
        case 'session':
          mirror.sessions([frame.session]);
          break;
        case 'reply':
        case 'error':
          settle(frame);
      }
    }

    socket.onopen = () => send({ type: 'hello', version: protocolVersion, token: given });
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    const lost = (): void => retry();
    socket.onclose = lost;
    // A socket can stay open for minutes after its network has gone.
    globalThis.addEventListener?.('offline', lost);
    end = () => {
      globalThis.removeEventListener?.('offline', lost);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    };
  }

  function settle(frame: Extract<ServerFrame, { type: 'reply' | 'error' }>): void {
    const asked = requests.get(frame.id ?? '');
    requests.delete(frame.id ?? '');
    if (frame.type === 'reply') {
      if (asked?.name === 'sessions.list') mirror.sessions(frame.output as SessionInfo[]);
      asked?.resolve(frame.output as never);
    } else if (frame.id === undefined) retry(frame.error);
    else asked?.reject(new RequestError(frame.error));
  }

  async function open(): Promise<void> {
    let wanted = true;
    end?.();
    end = () => {
      wanted = false;
    };
    try {
      const given = await (typeof token === 'function' ? token() : token);
      if (wanted) listen(new WebSocket(socketUrl(url)), given);
    } catch (error) {
      if (wanted) retry({ ...offline, message: String(error) });
    }
  }

  return {
    ...mirror.view,
    url,
    sessionId,
    request,
    getInitial: blankTopic,
    connect() {
      let held = true;
      users++;
      if (!end) open();
      return () => {
        if (held) users--;
        held = false;
        // A moment later, so that StrictMode's unmount and remount keep one socket.
        queueMicrotask(() => users === 0 && disconnect({ status: 'offline' }));
      };
    },
  };
}
