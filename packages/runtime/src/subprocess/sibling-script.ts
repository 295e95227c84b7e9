import { dirname, extname, join } from 'node:path';

/** A script in the same folder as a module: `.ts` when the source runs, `.js` in the build. */
export function siblingScript(beside: string, name: string): string {
  return join(dirname(beside), name + extname(beside));
}
