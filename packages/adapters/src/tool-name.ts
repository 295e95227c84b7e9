import { modelNameOf } from '@countersign/runtime/external';

/** Joins names that others chose. One that holds a colon or a space gets a hash, so none can pass for another. */
export function toolName(family: string, ...names: string[]): string {
  return [family, ...names.map((name) => (/^[\w./-]{1,64}$/.test(name) ? name : modelNameOf(name)))].join(
    ':',
  );
}
