import type { Result, Session } from '@countersign/runtime';
import { jsonSchema, type Tool, type ToolResultPart } from 'ai';
import { type OfferedTool, offeredTools } from '../offered-tools.ts';
import { type AiCallOptions, aiCall } from './make-call.ts';

export interface AiToolsOptions extends AiCallOptions {
  /** The tools to offer, by their names in the runtime. Defaults to all that are switched on. */
  only?: readonly string[];
}

export type AiTools = Record<string, Tool<unknown, Result>>;

function toModelOutput({ output }: { output: Result }): ToolResultPart['output'] {
  const text = output.text || 'No output.';
  if (output.status !== 'done') return { type: 'error-text', value: text };
  if (!output.images?.length) return { type: 'text', value: text };
  const files = output.images.map(
    ({ mediaType, data }) => ({ type: 'file', mediaType, data: { type: 'data', data } }) as const,
  );
  return { type: 'content', value: [{ type: 'text', text }, ...files] };
}

/**
 * A session's tools as AI SDK tools. Each waits for its answer, which comes through the runtime and never
 * through the chat's messages.
 *
 * ```ts
 * streamText({ model, messages, tools: toAiTools(session), stopWhen: [stepCountIs(20), personStopped] });
 * ```
 */
export function toAiTools(session: Session, { only, ...options }: AiToolsOptions = {}): AiTools {
  const aiTool = (tool: OfferedTool): AiTools[string] => ({
    description: tool.description,
    inputSchema: jsonSchema(tool.inputSchema),
    execute: (input, execution) => aiCall(session, tool, input, execution, options).make(),
    toModelOutput,
  });
  return Object.fromEntries(
    offeredTools(session, only)
      .entries()
      .map(([name, tool]) => [name, aiTool(tool)]),
  );
}
