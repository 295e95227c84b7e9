import { hash } from 'node:crypto';
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './run.ts';

/** Does the work unless it was last done on the same inputs and all its outputs are still there. */
export async function whenStale(
  name: string,
  inputs: string[],
  outputs: string[],
  work: () => Promise<void>,
): Promise<void> {
  const stamp = join(root, 'node_modules', `.countersign-${name}`);
  const files = globSync(inputs, { cwd: root, withFileTypes: true, exclude: ['**/node_modules', '**/dist'] })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  const digest = hash('sha256', files.map((file) => file + hash('sha256', readFileSync(file))).join());
  const present = [stamp, ...outputs.map((output) => join(root, output))].every(existsSync);
  if (present && readFileSync(stamp, 'utf8') === digest) return;
  rmSync(stamp, { force: true });
  await work();
  writeFileSync(stamp, digest);
}
