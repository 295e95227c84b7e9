import { messageOf } from '@countersign/runtime';
import { APICallError, RetryError } from 'ai';

const meanings: Record<number, string> = {
  401: "The model's provider refused the key",
  403: "The model's provider refused access",
  429: "The model's provider is limiting requests",
  529: "The model's provider is overloaded",
};
const maxChars = 600;

/** An error in the middle of a stream is the provider's own JSON, and no Error. */
const wordsOf = (error: unknown): string =>
  error instanceof Object && 'message' in error ? String(error.message) : messageOf(error);

/** A failed request in words for a person: what it means, and what the provider said. */
export function describeProviderError(thrown: unknown): string {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  const meaning = meanings[status ?? 0] ?? 'The request to the model failed';
  return `${meaning}${status ? ` (HTTP ${status})` : ''}: ${wordsOf(error).slice(0, maxChars).toWellFormed()}`;
}
