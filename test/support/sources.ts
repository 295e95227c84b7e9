import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { parseSync } from 'vite';

export const root = resolve(import.meta.dirname, '../..');

const isProduct = (path: string) => !/\.(test|stories|fixtures|d)\.tsx?$/.test(path);

/** The product's source files, as paths from the root. */
export const sources = globSync('{packages/*,apps/demo}/src/**/*.{ts,tsx}', { cwd: root })
  .filter(isProduct)
  .sort();

export function moduleOf(path: string) {
  const text = readFileSync(join(root, path), 'utf8');
  return { text, ...parseSync(path, text).module };
}

/** A relative specifier as a path from the root. Any other stays as it is. */
export const resolveFrom = (path: string, specifier: string) =>
  specifier.startsWith('.') ? relative(root, resolve(root, dirname(path), specifier)) : specifier;

export function importsOf(path: string): { target: string; typeOnly: boolean }[] {
  const { text, staticImports, staticExports, dynamicImports } = moduleOf(path);
  const found = [
    ...staticImports.map(({ moduleRequest, start }) => [
      moduleRequest.value,
      text.startsWith('import type', start),
    ]),
    ...staticExports.flatMap(({ entries }) =>
      entries
        .filter((entry) => entry.moduleRequest)
        .map((entry) => [entry.moduleRequest.value, entry.isType]),
    ),
    ...dynamicImports.map(({ moduleRequest }) => [
      text.slice(moduleRequest.start + 1, moduleRequest.end - 1),
      false,
    ]),
  ];
  return found.map(([specifier, typeOnly]) => ({ target: resolveFrom(path, specifier), typeOnly }));
}
