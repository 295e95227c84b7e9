import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { copyJson, measuredCopy } from './json.ts';

it('copies any value as JSON would carry it', async () => {
  const anything = fc.anything({
    withDate: true,
    withMap: true,
    withSparseArray: true,
  });
  await fc.assert(
    fc.property(anything, (value) => {
      expect(copyJson([value])).toEqual(JSON.parse(JSON.stringify([value])));
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('keeps __proto__ a key', () => {
  expect(Object.keys(copyJson(JSON.parse('{"__proto__":{"admin":true}}')))).toEqual(['__proto__']);
});

it('stops at its bounds', () => {
  const value = { text: 'é', list: [1, null] };
  const bytes = Buffer.byteLength(JSON.stringify(value));
  expect(measuredCopy(value, 'It', { bytes, depth: 2 }).bytes).toBe(bytes);
  expect(() => measuredCopy(value, 'It', { bytes: bytes - 1, depth: 2 })).toThrow(/larger than/);
  expect(() => measuredCopy(value, 'It', { bytes, depth: 1 })).toThrow(/nested/);
});
