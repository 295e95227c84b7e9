import { stringify } from 'safe-stable-stringify';
import { CountersignError, messageOf } from '../countersign-error.ts';
import type { Settings } from '../options.ts';

function deeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => deeperThan(child, depth - 1));
}

/** A private copy as JSON would carry it, so that what is stored, shown and run cannot differ or be changed later. */
export function acceptInput(input: unknown, limits: Settings['limits']): unknown {
  if (deeperThan(input, limits.inputDepth)) {
    throw new CountersignError(
      'too-large',
      `The input is nested more than ${limits.inputDepth} levels deep.`,
    );
  }
  let json: string;
  try {
    json = JSON.stringify(input) ?? 'null';
  } catch (error) {
    throw new CountersignError('invalid-input', `The input is not JSON: ${messageOf(error)}`);
  }
  if (json.length * 3 > limits.inputBytes && Buffer.byteLength(json) > limits.inputBytes) {
    throw new CountersignError(
      'too-large',
      `The input is larger than ${limits.inputBytes} bytes. Send less at once.`,
    );
  }
  return JSON.parse(json);
}

/** The same text for the same value, whatever the order of its keys. */
export const canonical = (value: unknown): string => stringify(value) ?? 'null';
