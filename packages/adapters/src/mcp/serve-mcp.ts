import type { Readable, Writable } from 'node:stream';
import type { Result, Session } from '@countersign/runtime';
import type { CallToolResult, Tool as McpTool, Server, ServerContext } from '@modelcontextprotocol/server';
import { type OfferedTool, offeredTools } from '../offered-tools.ts';
import { ClientCalls, type ClientRequest, type Pace } from './client-calls.ts';
import { implementation } from './implementation.ts';

export interface ServeMcpOptions extends Partial<Pace> {
  /** The tools to offer. Defaults to all that are switched on. */
  only?: readonly string[];
  /** The version that clients are told. */
  version?: string;
  /** Default to the standard input and output of this process. */
  input?: Readable;
  output?: Writable;
}

export interface McpService {
  /** Resolves when the client has gone, and its open calls have been cancelled. */
  closed: Promise<void>;
  close(): Promise<void>;
}

const instructions =
  'A person may have to allow a call in their browser, so it can take a while. When a call is denied, do not repeat it.';
/** Above the runtime's limit on an input, so that too large a call is refused and the connection stays. */
const maxMessageBytes = 64 * 2 ** 20;

const describe = ([name, { description, inputSchema, looks }]: [string, OfferedTool]): McpTool => ({
  name,
  description,
  inputSchema: inputSchema as McpTool['inputSchema'],
  annotations: { readOnlyHint: looks },
});

/** Some clients show a model structured content in place of the text, so there is none. */
const toCallResult = ({ status, text, images = [] }: Result): CallToolResult => ({
  content: [
    { type: 'text', text },
    ...images.map(({ mediaType, data }) => ({ type: 'image', mimeType: mediaType, data }) as const),
  ],
  isError: status !== 'done',
});

function reporterOf({ mcpReq }: ServerContext): ClientRequest['report'] {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return (message) =>
    mcpReq.notify({
      method: 'notifications/progress',
      params: { progressToken, progress: ++progress, message },
    });
}

/**
 * Gives a session's tools to an MCP client of either generation, on standard input and output. The client can
 * only call: questions are answered through the runtime.
 *
 * ```ts
 * const { closed } = await serveMcp(await runtime.openSession());
 * await closed;
 * ```
 */
export async function serveMcp(session: Session, options: ServeMcpOptions = {}): Promise<McpService> {
  const { only, version = implementation.version, progressMs = 2000, patienceMs = 45_000 } = options;
  const sdk = await import('@modelcontextprotocol/server');
  const { serveStdio, StdioServerTransport } = await import('@modelcontextprotocol/server/stdio');
  const calls = new ClientCalls(session, { progressMs, patienceMs });
  let offered = offeredTools(session, only);
  const relist = (): Map<string, OfferedTool> => {
    offered = offeredTools(session, only);
    return offered;
  };

  let server: Server | undefined;
  function createServer(): Server {
    const capabilities = { tools: { listChanged: true } };
    server = new sdk.Server({ ...implementation, version }, { capabilities, instructions });
    server.setRequestHandler('tools/list', () => ({ tools: [...relist()].map(describe) }));
    server.setRequestHandler('tools/call', async ({ params }, context) => {
      const tool = (offered.get(params.name) ?? relist().get(params.name))?.name;
      if (tool === undefined)
        throw new sdk.ProtocolError(
          sdk.ProtocolErrorCode.InvalidParams,
          `There is no tool named ${params.name}.`,
        );
      const request = { tool, input: params.arguments ?? {}, signal: context.mcpReq.signal };
      return toCallResult(await calls.make({ ...request, report: reporterOf(context) }));
    });
    return server;
  }

  const unsubscribe = session.subscribe((event) => {
    if (event.type === 'state' && /^(toolOff|guideOff):/.test(event.key))
      return server?.sendToolListChanged();
  });
  const transport = new StdioServerTransport(options.input, options.output, {
    maxBufferSize: maxMessageBytes,
  });
  const handle = serveStdio(createServer, { transport });
  const { promise: gone, resolve } = Promise.withResolvers<void>();
  const { onclose } = transport;
  transport.onclose = () => {
    onclose?.();
    resolve();
  };
  const closed = gone.then(() => {
    unsubscribe();
    return calls.cancelAll();
  });
  return {
    closed,
    close: () =>
      handle
        .close()
        .then(resolve)
        .then(() => closed),
  };
}
