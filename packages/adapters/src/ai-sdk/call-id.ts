import { fingerprintOf } from '@countersign/runtime/external';
import type { ModelMessage } from 'ai';

type Part = Exclude<ModelMessage['content'], string>[number];

const partsOf = ({ content }: ModelMessage): Part[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

/** A history that answers an approval already holds the call, as the last one of its id, with no result. */
function before(messages: ModelMessage[], toolCallId: string): ModelMessage[] {
  const lastWith = (type: 'tool-call' | 'tool-result'): number =>
    messages.findLastIndex((message) =>
      partsOf(message).some((part) => part.type === type && part.toolCallId === toolCallId),
    );
  const made = lastWith('tool-call');
  return made > lastWith('tool-result') ? messages.slice(0, made) : messages;
}

/** What stays the same when a history goes to the browser and comes back. */
function gistOf(part: Part): unknown[] {
  if (part.type === 'text') return part.text ? [part.text] : [];
  return part.type === 'tool-call' ? [[part.toolCallId, part.toolName, part.input]] : [];
}

/**
 * Some providers number their calls from zero in every reply, so a call is known by its place in the conversation
 * as well. The same history gives the same id, and the runtime then gives the first result again.
 */
export function callIdOf(
  call: { tool: string; input: unknown; toolCallId: string; turnId?: string },
  messages: ModelMessage[] = [],
): string {
  const history = before(messages, call.toolCallId).flatMap(partsOf).flatMap(gistOf);
  return `ai-${fingerprintOf([call, history])}`;
}
