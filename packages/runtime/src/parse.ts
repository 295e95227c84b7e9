import type { z } from 'zod';
import { CountersignError } from './countersign-error.ts';

const shownIssues = 10;

/** Validates a value, or throws an error that names each wrong key. */
export function parse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  code: string,
  what: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues
    .slice(0, shownIssues)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message).slice(0, 500));
  throw new CountersignError(code, `${what} is not valid. ${issues.join('; ')}`);
}
