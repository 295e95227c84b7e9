import type { Duplex } from 'node:stream';
import {
  type ClientFrame,
  clientFrameSchema,
  protocolVersion,
  type ServerFrame,
} from '@countersign/protocol';
import type { WebSocket } from 'ws';
import { CountersignError, messageOf } from '../countersign-error.ts';
import { withFirstPage } from '../diffs/with-first-page.ts';
import { parse } from '../parse.ts';
import { follow } from '../sessions/feed.ts';
import type { ListedSession } from '../store/sessions.ts';
import { dispatch, refusalOf } from './dispatch.ts';
import type { ServerCore } from './options.ts';
import { identify, type Principal, requireRole, sessionFor } from './principal.ts';
import { type SessionWatch, visibleTo } from './session-list.ts';

/** What a stranger may cost before saying who they are. */
const helloTimeoutMs = 10_000;
const maxHelloBytes = 20_000;
const partingMs = 500;
const policyViolation = 1008;

type About = { id?: number | string; sessionId?: string };

function readFrame(data: Buffer, about: About): ClientFrame {
  let json: unknown;
  try {
    json = JSON.parse(data.toString());
  } catch (error) {
    throw new CountersignError('invalid-frame', `The frame is not JSON: ${messageOf(error)}`);
  }
  // Even a malformed request is refused by its id, so that its sender does not wait for ever.
  const id = (json as About | null)?.id;
  if (Number.isSafeInteger(id) || (typeof id === 'string' && id.length <= 100)) about.id = id;
  return parse(clientFrameSchema, json, 'invalid-frame', 'The frame');
}

/** One client's socket: its principal, its requests and the sessions that it follows. */
export class Connection {
  readonly #server: ServerCore;
  readonly #watch: SessionWatch;
  readonly #socket: WebSocket;
  readonly #stream: Duplex;
  readonly #request: Request;
  readonly #subscriptions = new Map<string, { stop?(): void }>();
  #principal: Promise<Principal> | undefined;
  #timer: NodeJS.Timeout;
  #alive = true;

  constructor(server: ServerCore, watch: SessionWatch, socket: WebSocket, stream: Duplex, request: Request) {
    this.#server = server;
    this.#watch = watch;
    this.#socket = socket;
    this.#stream = stream;
    this.#request = request;
    this.#timer = setTimeout(
      () => this.#expel(new CountersignError('unauthenticated', 'No hello came.')),
      helloTimeoutMs,
    );
    socket.on('message', (data: Buffer) => this.#receive(data));
    // ws hands over only whole frames, and its limit on them is the one for principals.
    let bytes = 0;
    const weigh = (chunk: Buffer): void => {
      bytes += chunk.length;
      if (this.#principal) stream.off('data', weigh);
      else if (bytes > maxHelloBytes) socket.terminate();
    };
    stream.on('data', weigh);
    socket.on('pong', () => (this.#alive = true));
    // ws has already closed the socket with the code for the error, such as 1009 for a frame that is too large.
    socket.on('error', () => {});
    socket.on('close', () => this.#stop());
  }

  async #receive(data: Buffer): Promise<void> {
    const about: About = {};
    try {
      if (!this.#open) return;
      if (!this.#principal) return await this.#greet(data);
      const principal = await this.#principal;
      const frame = readFrame(data, about);
      if (frame.type === 'subscribe') about.sessionId = frame.sessionId;
      this.#server.rates.requests.take(principal.id);
      await this.#handle(principal, frame);
    } catch (error) {
      this.#refuse(about, error);
    }
  }

  async #greet(data: Buffer): Promise<void> {
    const welcome = async (): Promise<Principal> => {
      const frame = data.length <= maxHelloBytes ? readFrame(data, {}) : undefined;
      if (frame?.type !== 'hello')
        throw new CountersignError('unauthenticated', 'The first frame must be a hello.');
      if (frame.version !== protocolVersion) {
        throw new CountersignError(
          'unsupported-version',
          `This server speaks version ${protocolVersion} of the protocol.`,
        );
      }
      if (frame.token && /[^ -~]/.test(frame.token))
        throw new CountersignError('unauthenticated', 'A token is printable ASCII.');
      if (frame.token) this.#request.headers.set('authorization', `Bearer ${frame.token}`);
      const principal = await identify(this.#server.runtime, this.#server.authenticate, this.#request);
      const { id, name, roles } = principal;
      this.#send({ type: 'welcome', version: protocolVersion, principal: { id, name, roles: [...roles] } });
      clearTimeout(this.#timer);
      if (this.#open) this.#timer = setInterval(() => this.#recheck(), this.#server.limits.recheckMs).unref();
      if (roles.includes('approver')) this.#server.runtime.diffs.warm();
      return principal;
    };
    // What follows the hello waits in the network's buffers until its sender is known.
    this.#socket.pause();
    this.#principal = welcome();
    await this.#principal.catch((error) => this.#expel(error));
    this.#socket.resume();
  }

  /** A login that has ended, or has lost a role or a session, must not live on in an open socket. */
  async #recheck(): Promise<void> {
    if (!this.#alive) return this.#socket.terminate();
    this.#alive = false;
    this.#socket.ping();
    const { runtime, authenticate } = this.#server;
    try {
      const principal = await identify(runtime, authenticate, this.#request);
      this.#principal = Promise.resolve(principal);
      if (!principal.roles.some((role) => role !== 'agent')) this.#watch.listeners.delete(this.#onSessions);
      for (const sessionId of [...this.#subscriptions.keys()]) {
        await this.#sessionToFollow(principal, sessionId).catch((error) => this.#drop(sessionId, error));
      }
    } catch (error) {
      this.#expel(error);
    }
  }

  async #handle(principal: Principal, frame: ClientFrame): Promise<void> {
    if (!this.#open) return;
    if (frame.type === 'hello')
      throw new CountersignError('invalid-frame', 'This socket has already said hello.');
    if (frame.type === 'unsubscribe') return this.#drop(frame.sessionId);
    if (frame.type === 'subscribe') return this.#subscribe(principal, frame.sessionId, frame.since);
    this.#reply(frame.id, frame.name, dispatch(this.#server, principal, frame));
  }

  /** A call may wait for days, and meanwhile nothing is kept of its frame. */
  async #reply(id: number | string, name: string, answering: Promise<unknown>): Promise<void> {
    try {
      const output = (await answering) ?? null;
      if (name === 'sessions.list' && this.#open) this.#watch.listeners.add(this.#onSessions);
      this.#send({ type: 'reply', id, output });
    } catch (error) {
      this.#refuse({ id }, error);
    }
  }

  #refuse(about: About, error: unknown): void {
    this.#send({ type: 'error', ...about, error: refusalOf(this.#server, error) });
  }

  async #sessionToFollow(principal: Principal, sessionId: string): ReturnType<typeof sessionFor> {
    requireRole(principal, ['approver', 'viewer'], 'Following a session');
    return sessionFor(this.#server, principal, sessionId);
  }

  async #subscribe(principal: Principal, sessionId: string, since: number | undefined): Promise<void> {
    this.#drop(sessionId);
    const { subscriptions: limit } = this.#server.limits;
    if (this.#subscriptions.size >= limit)
      throw new CountersignError('too-large', `A socket follows at most ${limit} sessions.`);
    const subscription: { stop?(): void } = {};
    this.#subscriptions.set(sessionId, subscription);
    const core = await this.#sessionToFollow(principal, sessionId).catch((error) =>
      this.#drop(sessionId, error),
    );
    if (!core || this.#subscriptions.get(sessionId) !== subscription) return;
    const prefix = `{"type":"event","sessionId":${JSON.stringify(sessionId)},"event":`;
    subscription.stop = follow(core, since, {
      snapshot: (snapshot) => this.#send({ type: 'snapshot', snapshot }),
      resumed: () => this.#send({ type: 'resumed', sessionId }),
      event: (stored) => this.#write(`${prefix}${withFirstPage(core.diffs, stored)}}`),
      live: (live) => this.#send({ type: 'live', sessionId, live }),
      // The client reconnects, and tries again from where it was.
      failed: () => this.#socket.terminate(),
    });
  }

  #drop(sessionId: string, error?: unknown): undefined {
    this.#subscriptions.get(sessionId)?.stop?.();
    this.#subscriptions.delete(sessionId);
    if (error) this.#refuse({ sessionId }, error);
  }

  readonly #onSessions = (changed: ListedSession[]): void => {
    this.#server.runtime.inBackground('Listing sessions', async () => {
      const principal = await this.#principal;
      for (const session of principal ? await visibleTo(principal, changed) : [])
        this.#send({ type: 'session', session });
    });
  };

  get #open(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  #send(frame: ServerFrame): void {
    this.#write(JSON.stringify(frame));
  }

  #write(text: string): void {
    if (!this.#open) return;
    // A reader this far behind resumes from its last event, which costs the server nothing in the meantime.
    if (this.#socket.bufferedAmount > this.#server.limits.backlogBytes) return void this.#socket.terminate();
    // The frames of one commit leave in one write.
    if (!this.#stream.writableCorked) {
      this.#stream.cork();
      process.nextTick(() => this.#stream.uncork());
    }
    this.#socket.send(text);
  }

  #expel(error: unknown): void {
    this.#refuse({}, error);
    this.#socket.close(policyViolation);
    // ws would go on reading from it for half a minute.
    setTimeout(() => this.#socket.terminate(), partingMs).unref();
    this.#stop();
  }

  #stop(): void {
    clearTimeout(this.#timer);
    this.#watch.listeners.delete(this.#onSessions);
    for (const sessionId of [...this.#subscriptions.keys()]) this.#drop(sessionId);
  }
}
