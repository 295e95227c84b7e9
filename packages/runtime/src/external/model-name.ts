import { sha256 } from '../sha256.ts';

/** Providers take up to 64 letters, digits, `_` and `-`. The hash keeps `a:b` and `a.b` apart. */
export function modelNameOf(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name;
  return `${name.replace(/[^\w-]/g, '_').slice(0, 55)}_${sha256(name).slice(0, 8)}`;
}
