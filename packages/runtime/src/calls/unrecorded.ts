import type { ErrorInfo, Result } from '@countersign/protocol';

/** The result of a call that was refused before anything was stored. */
export function unrecorded(error: ErrorInfo): Result {
  return { status: 'failed', text: error.message, error };
}

/** The result for a caller that cannot go on waiting for a call that has not ended. */
export function stillOpen({ code, message }: Pick<ErrorInfo, 'code' | 'message'>): Result {
  const text = `${message} The call has not ended: repeat it with the same callId to get its result.`;
  return { status: 'waiting', text, error: { code, message: text, retryable: true } };
}
