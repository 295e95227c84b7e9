import { expect, test } from 'vitest';
import { PacedOutput } from './paced-output.ts';

test('ordinary output passes at once, and a flood keeps its end and marks the gap', () => {
  let shown = '';
  {
    using paced = new PacedOutput((text) => {
      shown += text;
    });
    paced.write(Buffer.from('first\n'));
    expect(shown).toBe('first\n');
    for (let piece = 0; piece < 1000; piece++) paced.write(Buffer.alloc(10_000, 'x'));
    paced.write(Buffer.from('last\n'));
  }
  expect(shown).toMatch(/^first\nx+\n\[…\]\nx+last\n$/);
  expect(shown.length).toBeLessThan(150_000);
});
