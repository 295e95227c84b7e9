import { expect, it } from 'vitest';
import { importsOf, sources } from './support/sources.ts';

const imports = sources.flatMap((path) => importsOf(path).map((found) => ({ path, ...found })));
const listed = (found: typeof imports) => found.map(({ path, target }) => `${path} -> ${target}`);

/** The packages that each may import. */
const below = {
  protocol: [],
  diff: ['protocol'],
  runtime: ['protocol', 'diff'],
  agent: ['protocol', 'runtime'],
  adapters: ['protocol', 'runtime'],
  react: ['protocol', 'diff'],
  demo: ['protocol', 'runtime', 'agent', 'adapters', 'react'],
};

it('imports packages one way, and only by their public names', () => {
  expect(imports.length).toBeGreaterThan(sources.length);
  const wrong = imports.filter(({ path, target }) => {
    const own = path.split('/')[1];
    const [first, name] = target.split('/');
    return first === '@countersign'
      ? !below[own].includes(name)
      : /^(packages|apps|test)$/.test(first) && name !== own;
  });
  expect(listed(wrong)).toEqual([]);
});

const runtime = 'packages/runtime/src/';

it.each([
  [
    'policy does no I/O and knows no tool',
    `${runtime}policy/`,
    /^node:(?!(path|url|net|os)$)|\/(tools|store|server|calls|sessions|shell)\//,
  ],
  [
    'tools know nothing of the store, the server or the path of a call',
    `${runtime}tools/`,
    /\/(store|server|calls|sessions)\//,
  ],
  ['the store knows nothing of what is above it', `${runtime}store/`, /\/(server|calls|sessions|policy)\//],
  ['the protocol and the diff do no I/O', /^packages\/(protocol|diff)\//, /^node:/],
  ['the kit loads neither Node nor zod', 'packages/react/', /^(node:|zod|@countersign\/protocol$)/],
  ['only the server imports the server', /^packages\/runtime\/src\/(?!server\/)/, /\/src\/server\//],
])('%s', (_, from, forbidden) => {
  const inside = imports.filter(({ path, typeOnly }) => path.match(from) && !typeOnly);
  expect(inside.length).toBeGreaterThan(0);
  expect(listed(inside.filter(({ target }) => forbidden.test(target)))).toEqual([]);
});

it('keeps the families of tools apart', () => {
  const familyOf = (path: string) => path.match(/^packages\/runtime\/src\/tools\/(\w+)\//)?.[1];
  const crossing = imports.filter(
    ({ path, target }) => familyOf(path) && familyOf(target) && familyOf(path) !== familyOf(target),
  );
  expect(listed(crossing)).toEqual([]);
});
