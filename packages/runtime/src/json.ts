import { CountersignError } from './countersign-error.ts';

export interface Bounds {
  bytes: number;
  depth: number;
}

/** Far beyond real values. They stop a cycle before the stack or the memory does. */
const outerBounds: Bounds = { bytes: 2 ** 28, depth: 1000 };

/**
 * A private copy as JSON would carry it, and its size before escapes. Strings are shared with the original, so a
 * long one costs no time. It stops at the first bound that is passed.
 */
export function measuredCopy(
  given: unknown,
  what: string,
  bounds: Bounds,
): { value: unknown; bytes: number } {
  let bytes = 0;
  function count(more: number): void {
    bytes += more;
    if (bytes > bounds.bytes)
      throw new CountersignError('too-large', `${what} is larger than ${bounds.bytes} bytes.`);
  }

  function copy(original: unknown, depth: number): unknown {
    const toJSON = (original as { toJSON?: unknown } | null | undefined)?.toJSON;
    const value: unknown = typeof toJSON === 'function' ? toJSON.call(original) : original;
    if (value === undefined || typeof value === 'function' || typeof value === 'symbol') return undefined;
    if (typeof value === 'bigint')
      throw new CountersignError('invalid-input', `${what} is not JSON: it holds a BigInt.`);
    if (typeof value !== 'object' || value === null) {
      count(typeof value === 'string' ? Buffer.byteLength(value) + 2 : String(value).length);
      return typeof value === 'number' ? (Number.isFinite(value) ? value || 0 : null) : value;
    }
    if (depth === bounds.depth)
      throw new CountersignError('too-large', `${what} is nested more than ${bounds.depth} levels deep.`);
    if (Array.isArray(value)) {
      count(value.length + 1);
      const items: unknown[] = [];
      for (const item of value) items.push(copy(item, depth + 1) ?? null);
      return items;
    }
    count(1);
    let fields: Record<string, unknown> = {};
    for (const key of Object.keys(value)) {
      const copied = copy((value as typeof fields)[key], depth + 1);
      if (copied === undefined) continue;
      count(Buffer.byteLength(key) + 4);
      // Assigning to this one key would set the copy's prototype.
      if (key === '__proto__') fields = { ...fields, [key]: copied };
      else fields[key] = copied;
    }
    return fields;
  }

  const value = copy(given, 0);
  return { value, bytes };
}

/** Whatever crosses between the runtime and a host's code is copied, so that neither can change the other's. */
export function copyJson<Value>(value: Value, what = 'The value', bytes = outerBounds.bytes): Value {
  return measuredCopy(value, what, { ...outerBounds, bytes }).value as Value;
}
