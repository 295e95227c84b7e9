import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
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

export interface EntryPoint {
  /** What a host imports. */
  specifier: string;
  /** From the root of the repository. */
  source: string;
  /** By condition, from the package's folder. */
  built: Record<string, string>;
}

export function entryPoints(folder: string): EntryPoint[] {
  const { name, exports = {} } = readManifest(folder);
  return Object.entries(exports).flatMap(([subpath, targets]) => {
    if (typeof targets === 'string') return [];
    const { 'countersign-source': source = '', ...built } = targets;
    return [{ specifier: posix.join(name, subpath), source: posix.join(folder, source), built }];
  });
}

/** What an import of one of the packages is called in the root package. */
export function nameInRoot(specifier: string): string {
  return specifier.replace(/^@countersign(\/runtime)?/, 'countersign');
}
