import { randomUUID } from 'node:crypto';
import type { CallOptions, Result, Session } from '@countersign/runtime';
import type { ToolExecutionOptions } from 'ai';
import { callIdOf } from './call-id.ts';

export type AiCallOptions = Pick<CallOptions, 'turnId' | 'requestedBy'>;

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
  { turnId, requestedBy }: AiCallOptions,
): AiCall {
  const callId = looks ? randomUUID() : callIdOf({ tool, input, toolCallId, turnId }, messages);
  return { callId, make: () => session.call(tool, input, { callId, signal, turnId, requestedBy }) };
}
