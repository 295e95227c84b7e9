import { CountersignError, type Runtime, type Session } from '@countersign/runtime';
import { fingerprintOf } from '@countersign/runtime/external';
import {
  asSchema,
  type InferToolInput,
  jsonSchema,
  type Tool,
  type ToolExecutionOptions,
  type ToolSet,
} from 'ai';
import { onlyLooks } from '../offered-tools.ts';
import { type FindExecution, fromAiTool, type ToolSettings } from './from-ai-tool.ts';
import { type AiCallOptions, aiCall } from './make-call.ts';

export type GovernedTools<Tools> = (session: Session, options?: AiCallOptions) => Tools;

const keyOf = (sessionId: string, callId: string): string => `${sessionId}\n${callId}`;

/** A tool's output has no room to say that a person edited its input, so that is kept beside it. */
const editKey = (toolCallId: string, input: unknown, output: unknown): string =>
  `ai-sdk:edited:${fingerprintOf([toolCallId, input, output ?? null])}`;

/**
 * Adds a host's AI SDK tools to a runtime, once. Gives a function that makes them for a session, with the same
 * names and outputs, and with every call on the runtime's path.
 *
 * ```ts
 * const governed = await governAiTools(runtime, { refund }, { refund: { sideEffect: 'irreversible' } });
 * streamText({ model, messages, tools: governed(session) });
 * ```
 */
export async function governAiTools<Tools extends ToolSet>(
  runtime: Runtime,
  tools: Tools,
  settings: { [Name in keyof Tools]?: ToolSettings<InferToolInput<Tools[Name]>> } = {},
): Promise<GovernedTools<Tools>> {
  const entries = Object.entries(tools as Record<string, Tool>);
  const open = new Map<string, ToolExecutionOptions<unknown>>();
  const find: FindExecution = ({ sessionId, callId }) => open.get(keyOf(sessionId, callId));
  const settingsOf = (name: string): ToolSettings => (settings[name] ?? {}) as ToolSettings;
  runtime.addTools(
    await Promise.all(entries.map(([name, tool]) => fromAiTool(name, tool, settingsOf(name), find))),
  );

  function governed(name: string, tool: Tool, session: Session, options: AiCallOptions): Tool {
    const looks = onlyLooks(settingsOf(name).sideEffect);
    return {
      ...tool,
      needsApproval: undefined,
      // The runtime validates, so that a schema's transforms are applied once, and to what a person allowed.
      inputSchema: jsonSchema(() => asSchema(tool.inputSchema).jsonSchema),
      async execute(input: unknown, execution: ToolExecutionOptions<unknown>) {
        const { callId, make } = aiCall(session, { name, looks }, input, execution, options);
        const key = keyOf(session.id, callId);
        open.set(key, execution);
        const result = await make();
        if (open.get(key) === execution) open.delete(key);
        if (result.status !== 'done')
          throw new CountersignError(result.error?.code ?? result.status, result.text, { data: result });
        if ((await session.getCall(callId))?.decision?.edited)
          await session.notes().update(editKey(execution.toolCallId, input, result.data), () => result.text);
        return result.data;
      },
      async toModelOutput(call) {
        const { toolCallId, input, output } = call;
        const edited = await session.notes().get<string>(editKey(toolCallId, input, output));
        if (edited !== undefined) return { type: 'text', value: edited };
        if (tool.toModelOutput) return tool.toModelOutput(call);
        return typeof output === 'string'
          ? { type: 'text', value: output }
          : { type: 'json', value: output ?? null };
      },
    } as Tool;
  }
  return (session, options = {}) =>
    Object.fromEntries(
      entries.map(([name, tool]) => [name, governed(name, tool, session, options)]),
    ) as Tools;
}
