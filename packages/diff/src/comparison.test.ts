import { structuredPatch } from 'diff';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findEdits } from './edits.ts';
import { applyHunks, compare, compareIfQuick, outline } from './index.ts';

const settings = { seed: 7, numRuns: 200 };
const numbered = (count: number): string[] => Array.from({ length: count }, (_, n) => `line ${n}\n`);

const text = fc
  .array(fc.constantFrom('a\n', 'b\n', 'c\n', 'a\r\n', '\n', 'd', '\r', '😀'), { maxLength: 60, size: 'max' })
  .map((pieces) => pieces.join(''));

/** 7,919 is prime, so these steps visit every item once. */
const shuffled = (items: string[]): string[] => items.map((_, n) => items[(n * 7919) % items.length]);

describe('compare', () => {
  it('groups edits into the hunks that git would show', () => {
    const before = numbered(60).join('');
    const after = before
      .replace('line 1\n', '')
      .replace('line 20\n', 'twenty\n')
      .replace('line 27\n', 'joins\nit\n')
      .replace('line 35\n', 'apart\n');
    const { hunks } = structuredPatch('a', 'b', before, after, '', '', { context: 3 });
    expect(hunks).toHaveLength(3);
    expect(outline(compare(before, after))).toEqual({
      added: 4,
      removed: 4,
      hunks: hunks.map(({ lines: _, ...range }) => range),
    });
  });

  it('sees a change of line ending, and of the last newline', () => {
    expect(outline(compare('a\nb\n', 'a\r\nb'))).toMatchObject({ added: 2, removed: 2 });
  });

  it('gives the same hunks by the quick way, when that answers', () => {
    fc.assert(
      fc.property(text, text, (before, after) => {
        expect(compareIfQuick(before, after)).toEqual(compare(before, after));
      }),
      settings,
    );
    expect(compareIfQuick(numbered(300).join(''), numbered(300).reverse().join(''))).toBeUndefined();
  });

  it.each([
    ['distinct lines', numbered(50_000)],
    ['lines that repeat', Array.from({ length: 50_000 }, (_, n) => `${(n * n) % 97}\n`)],
  ])('finds each of 500 edits among 50,000 %s', (_, lines) => {
    const after = lines.map((line, n) => (n % 100 === 50 ? 'edited\n' : line));
    expect(outline(compare(lines.join(''), after.join('')))).toMatchObject({ added: 500, removed: 500 });
  });

  it.each([
    ['distinct lines', numbered(20_000)],
    ['lines that repeat', Array.from({ length: 20_000 }, (_, n) => `${n % 50}\n`)],
  ])('falls back to a coarse diff, which still applies, for shuffled %s', (_, lines) => {
    const after = shuffled(lines).join('');
    const comparison = compare(lines.join(''), after);
    expect(applyHunks(comparison, comparison.hunks.keys()) === after).toBe(true);
  });
});

describe('findEdits', () => {
  it('leaves only equal items between its edits, however long the script', () => {
    const items = fc.array(fc.nat(300).map(String), { maxLength: 400, size: 'max' });
    fc.assert(
      fc.property(items, items, (before, after) => {
        let rebuilt: string[] = [];
        let next = 0;
        for (const edit of findEdits(before, after)) {
          rebuilt = rebuilt.concat(before.slice(next, edit.oldFrom));
          expect(rebuilt).toHaveLength(edit.newFrom);
          rebuilt = rebuilt.concat(after.slice(edit.newFrom, edit.newTo));
          next = edit.oldTo;
        }
        expect(rebuilt.concat(before.slice(next))).toEqual(after);
      }),
      settings,
    );
  });
});

describe('applyHunks', () => {
  it('gives the old text for no hunk, and the new text for all', () => {
    fc.assert(
      fc.property(text, text, (before, after) => {
        const comparison = compare(before, after);
        expect(applyHunks(comparison, [])).toBe(before);
        expect(applyHunks(comparison, comparison.hunks.keys())).toBe(after);
      }),
      settings,
    );
  });

  it('applies exactly the chosen hunks', () => {
    const edit = fc.record({ lines: fc.constantFrom('', 'x\n', 'x\r\ny\n'), chosen: fc.boolean() });
    fc.assert(
      fc.property(fc.array(edit, { minLength: 1 }), (edits) => {
        const lines = numbered(edits.length * 10);
        const edited = (only: boolean): string =>
          lines
            .map((line, n) => (n % 10 === 0 && (!only || edits[n / 10].chosen) ? edits[n / 10].lines : line))
            .join('');
        const chosen = [...edits.keys()].filter((index) => edits[index].chosen).reverse();
        expect(applyHunks(compare(lines.join(''), edited(false)), chosen)).toBe(edited(true));
      }),
      settings,
    );
  });

  it('refuses a hunk that does not exist', () => {
    expect(() => applyHunks(compare('a\n', 'b\n'), [1])).toThrow('There is no hunk 1');
  });
});
