import { join } from 'node:path';
import { packageFolders } from '../../scripts/packages.ts';
import { root } from '../../scripts/run.ts';
import { run } from './as-user.ts';

export interface Tarball {
  name: string;
  path: string;
  files: string[];
}

/** Packs the root and every published package, as they were last built. */
export async function pack(destination: string): Promise<Tarball[]> {
  const which = ['--include-workspace-root', ...packageFolders.map((folder) => `--workspace=${folder}`)];
  const command = [
    'npm',
    'pack',
    '--json',
    '--ignore-scripts',
    `--pack-destination=${destination}`,
    ...which,
  ];
  return JSON.parse(await run(root, command)).map(({ name, filename, files }) => ({
    name,
    path: join(destination, filename),
    files: files.map(({ path }) => path),
  }));
}
