import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { visibleString } from '../../primitives/visible-text.tsx';
import { fieldsOf, inputOf } from './input-fields.ts';

test('any input comes back from its fields unchanged, and no field hides a character', async () => {
  await fc.assert(
    fc.property(fc.json({ stringUnit: 'binary' }), (json) => {
      const fields = fieldsOf(JSON.parse(json));
      expect(JSON.stringify(inputOf(fields))).toBe(JSON.stringify(JSON.parse(json)));
      for (const line of fields.flatMap(({ text }) => text.split(/[\n\t]/)))
        expect(visibleString(line)).toBe(line);
    }),
    { seed: 1, numRuns: 300 },
  );
});
