import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../../../test/support/fixture.ts';
import { OutputLog } from './output-log.ts';
import { TerminalDecoder } from './terminal-text.ts';

function logOf(chunks: Iterable<Buffer>, path = join(temporaryFolder(), 'log')): OutputLog {
  const log = new OutputLog(path);
  const decoder = new TerminalDecoder();
  for (const chunk of chunks) log.append(decoder.write(chunk));
  log.append(decoder.end());
  return log;
}

function* chunked(text: string, size: number): Generator<Buffer> {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

test.each([
  ['colours', '\x1b[1;31mred\x1b[0m plain\n', 'red plain\n'],
  ['a progress bar', 'start\n10%\r50%\r100%\ndone', 'start\n100%\ndone'],
  ['a bar that ends in a return', '10%\r100%\r', '100%'],
  ['a spinner that clears its line', 'a\x1b[2K\x1b[1Gb\x1b[2K\x1b[Gready\n', 'ready\n'],
  ['backspaces', 'wait |\b/\b-\bok\n', 'wait ok\n'],
  ['CRLF', 'one\r\n\r\ntwo\r\n', 'one\n\ntwo\n'],
  ['links and titles', '\x1b]0;title\x07\x1b]8;;https://a.test\x1b\\link\x1b]8;;\x1b\\\n', 'link\n'],
  ['wide characters', 'é 日本語 😀\n', 'é 日本語 😀\n'],
])('reads %s the same wherever the chunks end', (_, written, shown) => {
  for (const size of [1, 2, 3, 5, 1000]) expect(logOf(chunked(written, size)).lastPage().text).toBe(shown);
});

test('bytes that are no UTF-8 read as one replacement each, and spoil nothing around them', () => {
  const chunks = [[0x61, 0xe6], [0x62], [0xff, 0x0a], [0xe6, 0x97]].map((bytes) => Buffer.from(bytes));
  expect(logOf(chunks).lastPage().text).toBe('a\ufffdb\ufffd\n\ufffd');
});

test('pages give back every character once, however long the lines are', () => {
  const piece = fc.tuple(fc.constantFrom('a', '😀', 'é\n', '\n', 'line of text\n'), fc.nat(20_000));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), fc.integer({ min: 500, max: 70_000 }), (pieces, size) => {
      const text = pieces.map(([unit, count]) => unit.repeat(count)).join('');
      const log = logOf(chunked(text, size));
      let read = '';
      for (let page = log.page(1); page.text !== ''; page = log.page(page.next)) {
        expect(Buffer.byteLength(page.text)).toBeLessThanOrEqual(50_000);
        expect(page.text.isWellFormed()).toBe(true);
        read += page.text;
      }
      expect(read === text).toBe(true);
      expect(text.endsWith(log.lastPage().text)).toBe(true);
    }),
    { seed: 1, numRuns: 25 },
  );
});

test('keeps the start and the end of a very large output, and says where it goes on', () => {
  const path = join(temporaryFolder(), 'log');
  const filler = Buffer.from(`${'x'.repeat(63)}\n`.repeat(1024));
  const log = logOf([Buffer.from('first\n'), ...Array(500).fill(filler), Buffer.from('last\n')], path);
  expect(statSync(path).size).toBeLessThan(17 * 2 ** 20);
  expect(log.page(1, 1).text).toBe('first\n');
  expect(log.lastPage(1)).toEqual({ text: 'last\n', first: 512_002, next: 512_003, totalLines: 512_002 });
  expect(log.page(400_000).first).toBeGreaterThan(500_000);
});

test('endless progress frames take no room', () => {
  const path = join(temporaryFolder(), 'log');
  const log = logOf(chunked(`before\n${'downloading 50%\r'.repeat(200_000)}done\n`, 65_536), path);
  expect(log.lastPage().text).toBe('before\ndone\n');
  expect(existsSync(path)).toBe(false);
});
