import { randomUUID } from 'node:crypto';
import { messageOf, type ToolInfo } from '@countersign/runtime';
import { modelNameOf } from '@countersign/runtime/external';
import type { ModelMessage, ToolSet, TypedToolCall } from 'ai';
import type { Entry, ProposedCall, Round } from './entry.ts';

const overCap = 'Not run: the turn reached its limit of tool calls. Repeat it if the person lets you go on.';
const maxErrorChars = 2000;

/** Gives the model's calls ids of our own, and answers those that must not be submitted. */
export function proposeCalls(
  { response, toolCalls }: { response: ModelMessage[]; toolCalls: TypedToolCall<ToolSet>[] },
  { tools, entries, callsLeft }: { tools: ToolInfo[]; entries: readonly Entry[]; callsLeft: number },
): Pick<Round, 'content' | 'calls'> {
  const names = new Map(tools.map(({ name }) => [modelNameOf(name), name]));
  const used = new Set(entries.flatMap(({ round }) => round?.calls.map((call) => call.toolCallId) ?? []));
  const calls: ProposedCall[] = [];
  const parts = response.flatMap(({ role, content }) =>
    role === 'assistant' && Array.isArray(content) ? content : [],
  );

  const content = parts.map((part) => {
    if (part.type !== 'tool-call' || part.providerExecuted) return part;
    const callId = randomUUID();
    // Some servers number their calls from zero in every reply, and others refuse a history that repeats an id.
    const toolCallId = part.toolCallId === '' || used.has(part.toolCallId) ? callId : part.toolCallId;
    used.add(toolCallId);
    const tool = names.get(part.toolName);
    const parsed = toolCalls.filter((call) => !call.providerExecuted)[calls.length];
    const toolName = modelNameOf(part.toolName);
    const call: ProposedCall = {
      callId,
      tool: tool ?? part.toolName,
      input: part.input,
      toolCallId,
      toolName,
    };
    const refuse = (refusal: ProposedCall['refusal'], text: string): ProposedCall => ({
      ...call,
      refusal,
      reply: { text, failed: true },
    });
    if (calls.length >= callsLeft) calls.push(refuse('cap', overCap));
    else if (tool && !parsed?.invalid) calls.push(call);
    else calls.push(refuse('invalid', messageOf(parsed?.error).slice(0, maxErrorChars).toWellFormed()));
    return { ...part, toolCallId, toolName };
  });
  return { content, calls };
}
