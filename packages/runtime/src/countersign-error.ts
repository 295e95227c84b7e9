import { inspect } from 'node:util';
import type { ErrorInfo } from '@countersign/protocol';

/** A refusal with a code for programs, and a message that names the cause and what to do next. */
export class CountersignError extends Error {
  override name = 'CountersignError';
  readonly code: string;
  readonly retryable: boolean;
  /** Thrown by a tool, this becomes the `data` of the result. */
  readonly data: unknown;

  constructor(
    code: string,
    message: string,
    options: { retryable?: boolean; data?: unknown; cause?: unknown } = {},
  ) {
    super(message, { cause: options.cause });
    this.code = code;
    this.retryable = options.retryable ?? false;
    this.data = options.data;
  }
}

export function messageOf(error: unknown): string {
  const message: unknown = (error as Partial<Error> | null | undefined)?.message ?? error;
  return typeof message === 'string' ? message : inspect(message);
}

/** Describes anything that was thrown. An error that is not ours gets the fallback code. */
export function errorInfo(error: unknown, fallbackCode: string): ErrorInfo {
  return error instanceof CountersignError
    ? { code: error.code, message: error.message, retryable: error.retryable }
    : { code: fallbackCode, message: messageOf(error), retryable: false };
}
