import { canonical } from '../calls/input.ts';
import { sha256 } from '../sha256.ts';

/** The same 32 characters for the same JSON value, whatever the order of its keys. */
export function fingerprintOf(value: unknown): string {
  return sha256(canonical(value)).slice(0, 32);
}
