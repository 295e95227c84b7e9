import { stringify } from 'safe-stable-stringify';
import { CountersignError, messageOf } from '../countersign-error.ts';
import { measuredCopy } from '../json.ts';
import type { Settings } from '../options.ts';
import { sha256 } from '../sha256.ts';
import type { Ledger } from '../store/calls.ts';

export interface AcceptedInput extends Pick<Ledger, 'inputHash' | 'inputBytes'> {
  input: unknown;
}

const longText = 4096;

/** Hashing a long text is quicker than escaping it. Its stand-in is long too, so no short text can pose as one. */
const shorten = (_: string, value: unknown): unknown =>
  typeof value === 'string' && value.length >= longText && value.isWellFormed()
    ? sha256(value).padEnd(longText)
    : value;

/** A private copy, so that what is stored, shown and run cannot differ or be changed later. */
export function acceptInput(given: unknown, { inputBytes, inputDepth }: Settings['limits']): AcceptedInput {
  try {
    const { value = null, bytes } = measuredCopy(given, 'The input', {
      bytes: inputBytes,
      depth: inputDepth,
    });
    return { input: value, inputBytes: bytes, inputHash: sha256(stringify(value, shorten) ?? '') };
  } catch (error) {
    if (error instanceof CountersignError) throw error;
    throw new CountersignError('invalid-input', `The input is not JSON: ${messageOf(error)}`);
  }
}

/** The same text for the same value, whatever the order of its keys. */
export const canonical = (value: unknown): string => stringify(value) ?? 'null';
