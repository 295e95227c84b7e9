import { randomUUID } from 'node:crypto';
import type { CallOptions, Result, Session } from '@countersign/runtime';
import type { ToolExecutionOptions } from 'ai';
import { callIdOf } from './call-id.ts';

export interface AiCallOptions extends Pick<CallOptions, 'turnId' | 'requestedBy'> {
  /** Tells the runtime's id of a call before it is made, so that a page can put its card in the chat. */
  onCall?(ids: { toolCallId: string; callId: string }): void;
}

export interface AiCall {
  callId: string;
  make(): Promise<Result>;
}

/** A call that only looks has no effect to repeat, and should see the present, so it is always a new one. */
export function aiCall(
  session: Session,
  { name: tool, looks }: { name: string; looks: boolean },
  input: unknown,
  { toolCallId, messages, abortSignal: signal }: ToolExecutionOptions<unknown>,
  { turnId, requestedBy, onCall }: AiCallOptions,
): AiCall {
  const callId = looks ? randomUUID() : callIdOf({ tool, input, toolCallId, turnId }, messages);
  onCall?.({ toolCallId, callId });
  return { callId, make: () => session.call(tool, input, { callId, signal, turnId, requestedBy }) };
}
