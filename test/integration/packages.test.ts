import { existsSync, readFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { parse } from '@babel/parser';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { beforeAll, describe, expect, test } from 'vitest';
import { packageFolders, readManifest } from '../../scripts/packages.ts';
import { rootManifest } from '../../scripts/root-package.ts';
import { root } from '../../scripts/run.ts';
import { pack, type Tarball } from '../support/pack.ts';

let tarballs: Tarball[];
beforeAll(async () => {
  const folder = await mkdtempDisposable(join(tmpdir(), 'countersign-test-'));
  tarballs = await pack(folder.path);
  return () => folder.remove();
});

/** The packages that a tarball's code and types import, and those whose files it looks up with `resolve`. */
function namesUsedBy(folder: string, files: string[]): { imported: Set<string>; resolved: Set<string> } {
  const names = { imported: new Set<string>(), resolved: new Set<string>() };
  const add = (set: Set<string>, specifier: unknown): void => {
    const name = typeof specifier === 'string' && specifier.match(/^(@[^/]+\/)?[^./][^/]*/)?.[0];
    if (name && !isBuiltin(name)) set.add(name);
  };
  function visit(node): void {
    if (typeof node !== 'object' || node === null) return;
    if (/Import|Export/.test(node.type)) add(names.imported, (node.source ?? node.argument)?.value);
    if (node.callee?.property?.name === 'resolve') add(names.resolved, node.arguments[0]?.value);
    if (node.callee?.callee?.name === 'createRequire') add(names.imported, node.arguments[0]?.value);
    Object.values(node).forEach(visit);
  }
  // The demo's page is a bundle, which needs nothing installed.
  for (const file of files.filter(
    (file) => /^(dist|bin)\/.*\.(js|d\.ts)$/.test(file) && !file.includes('dist/page/'),
  )) {
    const code = readFileSync(join(root, folder, file), 'utf8');
    visit(
      parse(code, {
        sourceType: 'module',
        plugins: [['typescript', { dts: file.endsWith('.ts') }]],
        errorRecovery: true,
      }),
    );
  }
  return names;
}

/** Every package is installed at the top or in its own folder. */
function peersOf(name: string, folder: string): string[] {
  const place = [folder, '.']
    .map((base) => join(base, 'node_modules', name))
    .find((path) => existsSync(join(root, path)));
  return Object.keys(readManifest(place).peerDependencies ?? {});
}

test("the root's exports and dependencies follow the packages' (`npm run manifest` writes them)", () => {
  expect(readManifest('.')).toEqual(rootManifest());
});

describe.each(['.', ...packageFolders])('%s', (folder) => {
  const manifest = readManifest(folder);
  const tarball = () => tarballs.find(({ name }) => name === manifest.name);

  test('publint finds nothing', async () => {
    const bytes = Uint8Array.from(readFileSync(tarball().path));
    const { messages, pkg } = await publint({ pack: { tarball: bytes.buffer }, strict: true });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
  });

  test('the tarball holds every export, the README and the licence, and no test', () => {
    const { files } = tarball();
    const targets = Object.values(manifest.exports ?? {})
      .flatMap((target) => (typeof target === 'string' ? target : Object.values(target)))
      .map(posix.normalize);
    expect([...targets, 'README.md', 'LICENSE'].filter((file) => !files.includes(file))).toEqual([]);
    expect(
      files.filter((file) => /\.(test|stories|fixtures|cases)\./.test(file) && !file.includes('sample/')),
    ).toEqual([]);
    expect(readFileSync(join(root, folder, 'LICENSE'), 'utf8')).toBe(
      readFileSync(join(root, 'LICENSE'), 'utf8'),
    );
    expect(manifest.version).toBe(readManifest('.').version);
  });

  test('no dependency is missing or unused', () => {
    const { name, dependencies = {}, peerDependencies = {} } = manifest;
    const { imported, resolved } = namesUsedBy(folder, tarball().files);
    const needed = [
      ...imported,
      ...resolved,
      ...Object.keys(dependencies).flatMap((name) => peersOf(name, folder)),
    ];
    const declared = [name, ...Object.keys({ ...dependencies, ...peerDependencies })];
    expect({
      missing: [...imported].filter((name) => !declared.includes(name)),
      unused: Object.keys(dependencies).filter((name) => !needed.includes(name)),
    }).toEqual({ missing: [], unused: [] });
  });
});
