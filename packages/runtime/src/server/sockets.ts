import { type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { CountersignError } from '../countersign-error.ts';
import { Connection } from './connection.ts';
import { refusalOf } from './dispatch.ts';
import { statusOf } from './http.ts';
import type { ServerCore } from './options.ts';
import { SessionWatch } from './session-list.ts';

const goingAway = 1001;
const closeTimeoutMs = 500;

function requestOf({ headers, url }: IncomingMessage): Request {
  const entries = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Request(`http://${headers.host}${url}`, { headers: entries });
}

/** The WebSocket endpoint. It shares an HTTP server with whatever else the host has there. */
export class Sockets {
  readonly #server: ServerCore;
  readonly #sockets: WebSocketServer;
  readonly #watch: SessionWatch;
  /** Sockets that have sent nothing yet, oldest first. */
  readonly #silent = new Set<WebSocket>();
  readonly #detach: (() => void)[] = [];

  constructor(server: ServerCore) {
    this.#server = server;
    this.#sockets = new WebSocketServer({ noServer: true, maxPayload: server.limits.frameBytes });
    this.#watch = new SessionWatch(server.runtime);
  }

  attach(http: Server, path: string): void {
    const onUpgrade = (request: IncomingMessage, stream: Duplex, head: Buffer): void => {
      if (request.url?.split('?')[0] === path) this.#upgrade(request, stream, head);
      // With no other listener to take it, it would hang for ever.
      else if (http.listenerCount('upgrade') === 1)
        this.#refuse(stream, new CountersignError('not-found', `The socket is at ${path}.`));
    };
    http.on('upgrade', onUpgrade);
    this.#detach.push(() => http.off('upgrade', onUpgrade));
  }

  async close(): Promise<void> {
    for (const detach of this.#detach.splice(0)) detach();
    this.#watch.close();
    const { clients } = this.#sockets;
    for (const socket of clients) socket.close(goingAway);
    const timer = setTimeout(() => {
      for (const socket of clients) socket.terminate();
    }, closeTimeoutMs);
    await new Promise((resolve) => this.#sockets.close(resolve));
    clearTimeout(timer);
  }

  #upgrade(incoming: IncomingMessage, stream: Duplex, head: Buffer): void {
    const { guard, limits } = this.#server;
    try {
      guard.checkHost(incoming.headers.host);
      guard.checkOrigin(incoming.headers.origin, incoming.headers.host);
      if (this.#sockets.clients.size >= limits.sockets && !this.#dropSilent()) {
        throw new CountersignError('too-many-sockets', `The server already has ${limits.sockets} sockets.`, {
          retryable: true,
        });
      }
      const request = requestOf(incoming);
      this.#sockets.handleUpgrade(incoming, stream, head, (socket) => {
        this.#silent.add(socket);
        for (const event of ['message', 'close']) socket.once(event, () => this.#silent.delete(socket));
        new Connection(this.#server, this.#watch, socket, stream, request);
      });
    } catch (error) {
      this.#refuse(stream, error);
    }
  }

  /** Strangers who say nothing must not use up the room of those who can log in. */
  #dropSilent(): boolean {
    const [oldest] = this.#silent;
    oldest?.terminate();
    return oldest !== undefined && this.#silent.delete(oldest);
  }

  #refuse(stream: Duplex, thrown: unknown): void {
    const error = refusalOf(this.#server, thrown);
    const status = statusOf(error.code);
    const body = JSON.stringify({ error });
    const headers = `Connection: close\r\nContent-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}`;
    stream.on('error', () => {});
    stream.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`, () =>
      stream.destroy(),
    );
  }
}
