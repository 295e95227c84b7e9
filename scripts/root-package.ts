// The root package holds a copy of every other one. It cannot depend on them instead, because an install
// from a git URL or from one tarball has nowhere to get them.
import { cpSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { entryPoints, type Manifest, nameInRoot, packageFolders, readManifest } from './packages.ts';
import { root } from './run.ts';

const copyOf = (folder: string): string => `dist/${basename(folder)}`;

const sorted = <Value>(entries: [string, Value][]): Record<string, Value> =>
  Object.fromEntries(entries.toSorted(([a], [b]) => a.localeCompare(b, 'en')));

function exportsOf(folder: string): [string, Record<string, string>][] {
  return entryPoints(folder).map(({ specifier, built }) => [
    nameInRoot(specifier).replace('countersign', '.'),
    Object.fromEntries(
      Object.entries(built).map(([condition, file]) => [condition, `./${posix.join(copyOf(folder), file)}`]),
    ),
  ]);
}

/** The root's manifest, with the exports and the dependencies that follow from those of the packages. */
export function rootManifest(): Manifest {
  const manifests = packageFolders.map(readManifest);
  const all = (field: 'dependencies' | 'peerDependencies'): [string, string][] =>
    manifests
      .flatMap((manifest) => Object.entries(manifest[field] ?? {}))
      .filter(([name]) => !name.startsWith('@countersign/'));
  // The kit must run on the host's own React, whatever else would like one.
  const hosts = readManifest('packages/react').peerDependencies ?? {};
  const dependencies = sorted(all('dependencies').filter(([name]) => !(name in hosts)));
  const peers = all('peerDependencies').filter(([name]) => !(name in dependencies));
  const present = readManifest('.');
  return {
    ...present,
    exports: { ...sorted(packageFolders.flatMap(exportsOf)), './package.json': './package.json' },
    dependencies,
    peerDependencies: sorted(peers),
    peerDependenciesMeta: sorted(
      peers.filter(([name]) => !(name in hosts)).map(([name]) => [name, { optional: true }]),
    ),
    devDependencies: sorted(
      Object.entries(present.devDependencies ?? {}).filter(([name]) => !(name in dependencies)),
    ),
  };
}

export function writeRootManifest(): void {
  writeFileSync(join(root, 'package.json'), `${JSON.stringify(rootManifest(), null, 2)}\n`);
}

/** Copies the built packages into dist/, where they import each other by the root's names. */
export function assembleRootPackage(): void {
  for (const folder of packageFolders) {
    const copy = join(root, copyOf(folder));
    for (const entry of readManifest(folder).files.filter((entry) => !/^!?src\b/.test(entry))) {
      cpSync(join(root, folder, entry), join(copy, entry), { recursive: true });
    }
    for (const file of globSync('dist/**/*.{js,d.ts}', { cwd: copy })) {
      const code = readFileSync(join(copy, file), 'utf8');
      writeFileSync(join(copy, file), code.replace(/(?<=['"`])@countersign\/[\w-]+/g, nameInRoot));
    }
  }
}
