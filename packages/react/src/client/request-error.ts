import type { ErrorInfo } from '@countersign/protocol';

/** A request that the server refused, or that lost its connection (code `offline`). */
export class RequestError extends Error implements ErrorInfo {
  override readonly name = 'RequestError';
  readonly code: string;
  readonly retryable: boolean;

  constructor({ code, message, retryable }: ErrorInfo) {
    super(message);
    this.code = code;
    this.retryable = retryable;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** By its field and not its class, so that a host's own callback can refuse as the server does. */
export function hasCode(refusal: unknown, code: string): boolean {
  return Object(refusal).code === code;
}
