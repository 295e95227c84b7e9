import { setTimeout as delay } from 'node:timers/promises';
import { CountersignError, messageOf } from '@countersign/runtime';
import type { Client, Tool as McpTool, Transport } from '@modelcontextprotocol/client';
import { implementation } from './implementation.ts';

/** A program to start, or the address of a Streamable HTTP server. */
export type McpServerAddress =
  | { command: string; args?: string[]; env?: Record<string, string>; cwd?: string }
  | { url: string | URL; headers?: Record<string, string> };

const maxPages = 1000;
/** A server of the older generation may ignore the question about its version. */
const stdioProbeMs = 10_000;
const farewellMs = 2000;

async function transportTo(address: McpServerAddress): Promise<Transport> {
  if ('command' in address) {
    const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
    return new StdioClientTransport(address);
  }
  const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  return new StreamableHTTPClientTransport(new URL(address.url), {
    requestInit: { headers: address.headers },
  });
}

/** An HTTP server keeps a session until it is told. One that does not answer must not hold up the host's exit. */
async function endSession(transport?: Transport & { terminateSession?(): Promise<void> }): Promise<void> {
  const ended = transport?.terminateSession?.().catch(() => {});
  await Promise.race([ended, delay(farewellMs, undefined, { ref: false })]);
}

/** The connection to one server. When it is lost, the next call makes another and lists the tools again. */
export class ServerLink {
  readonly name: string;
  readonly #address: McpServerAddress;
  readonly #onTools: (tools: McpTool[]) => void;
  #client: Client | undefined;
  #listed = false;
  #closed = false;
  #last: Promise<unknown> = Promise.resolve();

  constructor(name: string, address: McpServerAddress, onTools: (tools: McpTool[]) => void) {
    this.name = name;
    this.#address = address;
    this.#onTools = onTools;
  }

  /** A connected client, once every change of the list that the server has announced is known. */
  ready(): Promise<Client> {
    const ready = this.#last.then(() => this.#catchUp());
    this.#last = ready.catch(() => {});
    return ready;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await endSession(this.#client?.transport);
    await this.#client?.close();
    await this.#last;
    await this.#client?.close();
  }

  async #catchUp(): Promise<Client> {
    try {
      if (this.#closed) throw new Error('The connection was closed.');
      const client = this.#client ?? (await this.#connect());
      if (!this.#listed || this.#mayChangeUnheard(client)) await this.#list(client);
      return client;
    } catch (cause) {
      this.#listed = false;
      const message = `The MCP server ${this.name} is not available. ${messageOf(cause)}`;
      throw new CountersignError('mcp-unavailable', message, { cause, retryable: !this.#closed });
    }
  }

  /** A server behind an address can be replaced, and with no session and no subscription nothing would show it. */
  #mayChangeUnheard(client: Client): boolean {
    return 'url' in this.#address && !client.autoOpenedSubscription && !client.transport?.sessionId;
  }

  async #list(client: Client): Promise<void> {
    this.#listed = true;
    // Asking a server that has no tools makes the SDK write to standard output.
    const listed =
      client.getServerCapabilities()?.tools && (await client.listTools({}, { cacheMode: 'bypass' }));
    if (!this.#closed) this.#onTools(listed?.tools ?? []);
  }

  /** If listing fails now, the next call tries again, and is told why. */
  #relist(): void {
    if (!this.#listed) return;
    this.#listed = false;
    this.ready().catch(() => {});
  }

  async #connect(): Promise<Client> {
    const { Client } = await import('@modelcontextprotocol/client');
    const client = new Client(implementation, {
      versionNegotiation: {
        mode: 'auto',
        probe: 'command' in this.#address ? { timeoutMs: stdioProbeMs } : {},
      },
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: () => this.#relist() } },
      listMaxPages: maxPages,
    });
    try {
      await client.connect(await transportTo(this.#address));
    } catch (error) {
      await client.close();
      throw error;
    }
    client.onclose = () => {
      if (this.#client === client) this.#client = undefined;
    };
    // Without its subscription, a client would not hear that a tool has changed.
    void client.autoOpenedSubscription?.closed.then(() => client.close()).catch(() => {});
    this.#client = client;
    this.#listed = false;
    return client;
  }
}
