import {
  CountersignError,
  defineTool,
  messageOf,
  type Plan,
  say,
  type Tool,
  type ToolContext,
  type ToolDefinition,
} from '@countersign/runtime';
import { type Tool as AiTool, asSchema, type ToolExecutionOptions } from 'ai';
import { checkedInput, type ForeignSchema } from '../checked-input.ts';

/** What an AI SDK tool does not say of itself. */
export interface ToolSettings<Input = unknown>
  extends Pick<ToolDefinition, 'sideEffect' | 'timeoutMs' | 'version'> {
  /** Defaults to one custom effect, with the input as the preview. */
  plan?(input: Input, context: ToolContext): Plan | Promise<Plan>;
}

/** The options that the AI SDK gave with a call, while the request that made it is open in this process. */
export type FindExecution = (context: ToolContext) => ToolExecutionOptions<unknown> | undefined;

/** The tool has run by now. To throw over a BigInt or a cycle would say that it failed, and the model would repeat it. */
function textOf(output: unknown): string {
  try {
    return typeof output === 'string' ? output : (JSON.stringify(output) ?? 'Done.');
  } catch {
    return '[A value that is not JSON]';
  }
}

/** A tool that streams gives its result last. */
async function finalOutput(returned: unknown, progress: (text: string) => void): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(returned))) return returned;
  let last: unknown;
  for await (last of returned as AsyncIterable<unknown>) progress(`${textOf(last)}\n`);
  return last;
}

export async function fromAiTool(
  name: string,
  tool: AiTool,
  { plan, ...settings }: ToolSettings,
  findExecution: FindExecution,
): Promise<Tool> {
  const { execute, description, inputSchema, contextSchema } = tool;
  if (!execute) {
    const message = `${name} has no execute function here, so it cannot wait for an approval. Pass it to the model beside the others.`;
    throw new CountersignError('invalid-tool', message);
  }
  const schema = asSchema(inputSchema);
  return defineTool({
    ...settings,
    name,
    description: typeof description === 'string' ? description : name,
    input: checkedInput(() => ('~standard' in inputSchema ? (inputSchema as ForeignSchema) : undefined)),
    inputSchema: { ...(await schema.jsonSchema) },
    async plan(input, context) {
      const checked = (await schema.validate?.(input)) ?? { success: true, value: input };
      if (!checked.success)
        throw new CountersignError(
          'invalid-input',
          `The input of ${name} is not valid. ${messageOf(checked.error)}`,
        );
      const own = await plan?.(checked.value, context);
      return { summary: say('tool.use', 'Use {tool}', { tool: name }), ...own, work: checked.value };
    },
    async execute(execution) {
      const given = findExecution(execution);
      if (!given && contextSchema) {
        const message = `${name} needs the context of its request, which has ended. Nothing was run. Call it again.`;
        throw new CountersignError('no-context', message, { retryable: true });
      }
      const alone = { toolCallId: execution.callId, messages: [], context: undefined };
      const options = { ...(given ?? alone), abortSignal: execution.signal };
      const output = await finalOutput(
        await execute.call(tool, execution.plan.work, options),
        execution.progress,
      );
      return { text: textOf(output), data: output };
    },
  });
}
