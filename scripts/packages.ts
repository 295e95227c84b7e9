import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './run.ts';

export interface Manifest {
  name: string;
  version: string;
  files: string[];
  exports?: Record<string, string | Record<string, string>>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional: boolean }>;
}

/** The folders of the published packages, in the order of their imports. */
export const packageFolders = [
  ...['protocol', 'diff', 'runtime', 'agent', 'adapters', 'react'].map((name) => `packages/${name}`),
  'apps/demo',
];

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
}

/** What an import of one of the packages is called in the root package. */
export function nameInRoot(specifier: string): string {
  return specifier.replace(/^@countersign(\/runtime)?/, 'countersign');
}
