import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { moduleOf, resolveFrom, root } from './support/sources.ts';

function namesOf(path: string): string[] {
  return moduleOf(path).staticExports.flatMap(({ entries }) =>
    entries.flatMap(({ exportName, moduleRequest, isType }) =>
      exportName.name
        ? `${exportName.name}${isType ? ' (type)' : ''}`
        : namesOf(resolveFrom(path, moduleRequest.value)),
    ),
  );
}

// A change of the public API shows in review as a change of these files. `npm test -- -u` records it.
it.each(globSync('packages/*/package.json', { cwd: root }))('records what %s exports', async (manifest) => {
  const { name, exports } = JSON.parse(readFileSync(join(root, manifest), 'utf8'));
  const sections = Object.entries(exports).flatMap(([subpath, target]) => {
    const source = target['countersign-source'];
    if (!source?.endsWith('.ts')) return [];
    const names = [...new Set(namesOf(join(dirname(manifest), source)))].sort();
    return `${name}${subpath.slice(1)}\n${names.map((exported) => `  ${exported}\n`).join('')}`;
  });
  await expect(sections.join('\n')).toMatchFileSnapshot(join(root, dirname(manifest), 'api.txt'));
});
