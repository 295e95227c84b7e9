import { randomUUID } from 'node:crypto';
import { CountersignError, type Runtime } from '@countersign/runtime';
import {
  type CountersignServer,
  createServer,
  type HostHandlers,
  type ServerOptions,
  type Tokens,
} from '@countersign/runtime/server';
import { pageRoutes } from './page-routes.ts';

export interface ServePageOptions extends Pick<ServerOptions, 'origins' | 'hosts'> {
  /** The session that the page opens on. */
  sessionId: string;
  /** Defaults to any free port. */
  port?: number;
  /** An agent's. Without them the page shows the calls and questions of an agent that runs elsewhere. */
  handlers?: HostHandlers;
}

export interface ServedPage {
  /** To open in a browser. Its fragment holds the approver's token, and a fragment is never sent. */
  url: string;
  /** Where the runtime's own routes are. */
  apiUrl: string;
  server: CountersignServer<Tokens>;
  close(): Promise<void>;
}

/** The tool console. The call's card shows how it goes, so only a call that got no card is an error here. */
const callByHand: HostHandlers['turns.call'] = async ({ tool, input }, { session, by }) => {
  const callId = randomUUID();
  const { status, error, receipt } = await session.call(tool, input, { callId, requestedBy: by, waitMs: 0 });
  if (error && status !== 'waiting' && !receipt) throw new CountersignError(error.code, error.message);
  return { callId };
};

/** Serves the page and the runtime behind it, on loopback. */
export async function servePage(runtime: Runtime, options: ServePageOptions): Promise<ServedPage> {
  const { sessionId, port, handlers, origins, hosts } = options;
  const app = pageRoutes();
  const server = createServer(runtime, {
    origins,
    hosts,
    handlers: { ...handlers, 'turns.call': callByHand },
  });
  const { url: apiUrl } = await server.listen({ port, prefix: '/countersign', app });
  const fragment = new URLSearchParams({ token: server.tokens.approver, session: sessionId });
  return { url: new URL(`/#${fragment}`, apiUrl).href, apiUrl, server, close: () => server.close() };
}
