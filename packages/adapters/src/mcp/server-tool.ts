import { CountersignError, defineTool, messageOf, say, type Tool } from '@countersign/runtime';
import type * as Sdk from '@modelcontextprotocol/client';
import { checkedInput, type ForeignSchema } from '../checked-input.ts';
import { wasNeverSent } from '../never-sent.ts';
import { toolName } from '../tool-name.ts';
import type { ServerLink } from './server-link.ts';
import { toolOutputOf } from './tool-output.ts';

export interface ServerToolSetting {
  sdk: typeof Sdk;
  link: ServerLink;
  timeoutMs: number;
  fingerprint: string;
  /** Whether the server still defines the tool in this way. */
  isCurrent(): boolean;
}

const claims = {
  readOnlyHint: 'only reads',
  destructiveHint: 'may destroy data',
  idempotentHint: 'is safe to repeat',
  openWorldHint: 'reaches outside systems',
} as const;

const hintsOf = ({ annotations }: Sdk.Tool): string[] =>
  Object.entries(claims).flatMap(([key, claim]) =>
    annotations?.[key as keyof typeof claims] === true ? claim : [],
  );

/** A schema that cannot be compiled is left for the server to check. */
function validatorOf(sdk: typeof Sdk, { inputSchema }: Sdk.Tool): ForeignSchema | undefined {
  // Validators are cached by `$id`, which would outlive a change of the schema.
  const { $id: _, ...schema } = inputSchema;
  try {
    return sdk.fromJsonSchema(schema as Sdk.JsonSchemaType);
  } catch {
    return undefined;
  }
}

/** Only a refusal says that nothing happened. Silence does not. */
async function failureOf(
  error: unknown,
  client: Sdk.Client,
  { sdk, link }: ServerToolSetting,
): Promise<Error> {
  const said = messageOf(error);
  if (error instanceof sdk.ProtocolError) return new CountersignError('tool-failed', said);
  const refusal = error instanceof sdk.SdkHttpError && error.status < 500 ? error.status : undefined;
  if (refusal || wasNeverSent(error)) {
    // So a server says that it has forgotten the connection.
    if (refusal === 404 || refusal === 400) await client.close();
    const message = `The MCP server ${link.name} did not take the request, and nothing was run. ${said}`;
    return new CountersignError('mcp-unavailable', message, { retryable: true });
  }
  const message = `The MCP server ${link.name} gave no result, and the call may or may not have had its effect. Check before you repeat it. ${said}`;
  return new CountersignError('unknown-outcome', message);
}

export function serverTool(definition: Sdk.Tool, setting: ServerToolSetting): Tool {
  const { sdk, link, timeoutMs, fingerprint } = setting;
  const { name, description = '', inputSchema } = definition;
  // The SDK would report a result of the wrong shape as a failure, and the model would repeat the effect.
  const toolDefinition = { ...definition, outputSchema: undefined };
  return defineTool({
    name: toolName('mcp', link.name, name),
    description,
    input: checkedInput(() => validatorOf(sdk, definition)),
    inputSchema,
    fingerprint,
    timeoutMs,
    plan: (input) => ({
      summary: say('mcp.use', 'Use {tool} on {server}', { tool: name, server: link.name }),
      preview: { kind: 'fields', fields: input, hints: hintsOf(definition) },
    }),
    async execute({ input, signal, progress }) {
      const client = await link.ready();
      if (!setting.isCurrent()) return { continueWith: input };
      const onprogress = ({ message, progress: done, total }: Sdk.Progress): void =>
        progress(`${message ?? (total === undefined ? done : `${done} of ${total}`)}\n`);
      // The runtime's deadline comes first, and arrives through the signal.
      const options = { signal, onprogress, toolDefinition, timeout: 2 ** 31 - 1 };
      try {
        return toolOutputOf(await client.callTool({ name, arguments: input }, options));
      } catch (error) {
        throw error instanceof CountersignError ? error : await failureOf(error, client, setting);
      }
    },
  });
}
