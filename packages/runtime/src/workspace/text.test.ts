import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText, encodeText } from './text.ts';

test('whatever decodes encodes to the same bytes', () => {
  const mark = fc.constantFrom('', 'efbbbf', 'efbbbfefbbbf', 'fffe', 'feff', 'fffe0000');
  const body = fc.oneof(
    fc.uint8Array({ min: 1 }),
    fc.string({ unit: 'binary' }).map((text) => Buffer.from(text)),
  );
  fc.assert(
    fc.property(mark, body, (start, rest) => {
      const bytes = Buffer.concat([Buffer.from(start, 'hex'), rest]);
      const decoded = decodeText(bytes);
      fc.pre(decoded !== undefined);
      expect(encodeText(decoded.text, decoded)).toEqual(bytes);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.for([
  ['c3a9', 'é', 'utf-8', false],
  ['efbbbfc3a9', 'é', 'utf-8', true],
  ['fffee900', 'é', 'utf-16le', true],
  ['feff00e9', 'é', 'utf-16be', true],
  ['fffe0000e9000000', 'é', 'utf-32le', true],
  ['e92080', 'é €', 'windows-1252', false],
] as const)('%s is %s in %s', ([hex, text, encoding, bom]) => {
  expect(decodeText(Buffer.from(hex, 'hex'))).toEqual({ text, encoding, bom });
});

test('a NUL makes a file binary', () => {
  expect(decodeText(Buffer.from('a\0b'))).toBeUndefined();
});

test('text that the encoding cannot hold is refused by name', () => {
  expect(() => encodeText('a→', { encoding: 'windows-1252', bom: false })).toThrow(/windows-1252.*→/);
  expect(() => encodeText('a\ud800', { encoding: 'utf-8', bom: false })).toThrow(/cannot hold/);
});
