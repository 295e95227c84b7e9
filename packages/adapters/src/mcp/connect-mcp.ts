import { parse, type Runtime } from '@countersign/runtime';
import { fingerprintOf } from '@countersign/runtime/external';
import type { Tool as McpTool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { type McpServerAddress, ServerLink } from './server-link.ts';
import { serverTool } from './server-tool.ts';

export interface McpConnection extends AsyncDisposable {
  /** The names that the server's tools have in the runtime now. */
  tools(): string[];
  /** Takes the tools out, and ends the connection. */
  close(): Promise<void>;
}

const strings = z.record(z.string(), z.string()).optional();
const commandSchema = z.strictObject({
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: strings,
  cwd: z.string().optional(),
});
const urlSchema = z.strictObject({
  url: z.coerce.string().pipe(z.url({ protocol: /^https?$/ })),
  headers: strings,
});
const settingsSchema = z.object({
  name: z.string().regex(/^[\w.-]{1,64}$/, 'Use up to 64 letters, digits and _ . -'),
  timeoutMs: z.number().positive(),
});

/** All that a model or a person is told of a tool. */
const fingerprintOfTool = ({ _meta, icons: _, ...definition }: McpTool): string => fingerprintOf(definition);

/**
 * Adds the tools of an MCP server to a runtime, as `mcp:<name>:<tool>`, and keeps them as the server lists them.
 *
 * ```ts
 * const tracker = await connectMcp(runtime, 'tracker', { command: 'tracker-mcp' });
 * ```
 */
export async function connectMcp(
  runtime: Runtime,
  name: string,
  server: McpServerAddress,
  { timeoutMs = 60_000 }: { timeoutMs?: number } = {},
): Promise<McpConnection> {
  const what = `The MCP server ${name}`;
  parse(settingsSchema, { name, timeoutMs }, 'invalid-options', what);
  const address = parse('url' in Object(server) ? urlSchema : commandSchema, server, 'invalid-options', what);
  const sdk = await import('@modelcontextprotocol/client');
  const added = new Map<string, { name: string; remove(): void }>();

  /** Tools that are as they were stay in place. */
  function follow(listed: McpTool[]): void {
    // A tool that runs only as a task would take a person's yes, and then refuse the call.
    const callable = listed.filter(({ execution }) => execution?.taskSupport !== 'required');
    const byName = new Map(callable.map((definition) => [definition.name, definition]));
    const wanted = new Map(byName.values().map((definition) => [fingerprintOfTool(definition), definition]));
    for (const [fingerprint, { remove }] of added)
      if (!wanted.has(fingerprint) && added.delete(fingerprint)) remove();
    for (const [fingerprint, definition] of wanted) {
      if (added.has(fingerprint)) continue;
      const isCurrent = (): boolean => added.has(fingerprint);
      const tool = serverTool(definition, { sdk, link, timeoutMs, fingerprint, isCurrent });
      added.set(fingerprint, { name: tool.name, remove: runtime.addTools([tool]) });
    }
  }

  const link = new ServerLink(name, address, follow);
  async function close(): Promise<void> {
    follow([]);
    await link.close();
  }
  try {
    await link.ready();
  } catch (error) {
    await close();
    throw error;
  }
  return { tools: () => [...added.values()].map((tool) => tool.name), close, [Symbol.asyncDispose]: close };
}
