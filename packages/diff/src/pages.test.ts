import type { DiffLayout, DiffQuery, DiffRow } from '@countersign/protocol';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createBrowserHighlighter } from './browser.ts';
import { compare, DiffPages, type Highlighter, lazyHighlighter } from './index.ts';
import { createServerHighlighter } from './server.ts';
import { syntaxKinds } from './syntax.ts';

const server = createServerHighlighter();

async function everything(before: string, after: string, view?: DiffQuery['view']) {
  const pages = new DiffPages(compare(before, after));
  const layout = (await pages.page({ path: '', view })).layout as DiffLayout;
  const count = layout.sections.reduce((sum, section) => sum + section.rows, 0);
  const { rows } = await pages.page({ path: '', view, rows: [...Array(count).keys()] });
  const folded = layout.sections.flatMap((section) => Array(section.rows).fill(section.folded !== undefined));
  return { layout, rows, unfolded: rows.filter((row) => !folded[row.index]) };
}

function marked({ text, marks = [] }: DiffRow): string[] {
  return marks.flatMap((start, index) => (index % 2 ? [] : text.slice(start, marks[index + 1])));
}

/** The coloured pieces of the first changed row on the new side. */
async function coloured(path: string, before: string, after: string, highlighter: Highlighter = server) {
  const pages = new DiffPages(compare(before, after));
  for (;;) {
    const row = (await pages.page({ path, patient: true }, highlighter)).rows.find(
      (row) => row.kind === 'added',
    );
    if (!row) throw new Error('No row was added.');
    if (row.uncoloured) continue;
    const { text, colours = [] } = row;
    return colours.flatMap((end, index) =>
      index % 2 || !colours[index + 1]
        ? []
        : `${syntaxKinds[colours[index + 1]]}:${text.slice(colours[index - 2] ?? 0, end).trim()}`,
    );
  }
}

describe('rows', () => {
  const line = fc.oneof(
    fc.constantFrom('let a = 1;', 'let a = 2;', '', '  }', 'x\ry'),
    fc
      .tuple(fc.nat(900), fc.constantFrom('', 'z', ';'))
      .map(([n, odd]) => `${'😀a;'.repeat(n)}${odd}${'b,'.repeat(900)}`),
  );
  const lines = fc.array(line, { maxLength: 14 });

  it.each(['unified', 'split', 'whole'] as const)(
    'hold every character of both texts in the %s view',
    async (view) => {
      const property = fc.asyncProperty(lines, lines, async (before, after) => {
        const [oldText, newText] = [before, after].map((side) => side.map((text) => `${text}\n`).join(''));
        const { rows } = await everything(oldText, newText, view);
        const sides = rows.flatMap((row) => (row.beside ? [row, row.beside] : row));
        const rebuild = (number: 'oldLine' | 'newLine'): string[] => {
          const rebuilt: string[] = [];
          for (const row of sides) {
            const at = row[number];
            if (at) rebuilt[at - 1] = (row.continued ? rebuilt[at - 1] : '') + row.text;
          }
          return rebuilt;
        };
        expect(rebuild('oldLine')).toEqual(before);
        expect(rebuild('newLine')).toEqual(after);
        expect(sides.every((row) => row.text.isWellFormed() && row.text.length <= 1000)).toBe(true);
      });
      await fc.assert(property, { seed: 3, numRuns: 40 });
    },
  );

  it('folds what lies between hunks, and names the declaration of each', async () => {
    const before = `class A {\n${'  a;\n'.repeat(10)}  old;\n}\n${'\n'.repeat(10)}`;
    expect((await everything(before, before.replace('old', 'new'))).layout.sections).toEqual([
      { rows: 8, folded: 8 },
      { rows: 8, heading: 'class A' },
      { rows: 8, folded: 8 },
    ]);
  });

  it('marks the changed words of the lines that belong together', async () => {
    const { rows } = await everything('send(mail, 3);\n', 'log();\nsend(letter, 3, true);\n');
    expect(rows.map(marked)).toEqual([['mail'], [], ['letter', ', true']]);
  });

  it('marks nothing in lines that have little in common', async () => {
    const { rows } = await everything('    return total;\n', '    throw new Error(reason);\n');
    expect(rows.flatMap(marked)).toEqual([]);
  });

  it('shows line endings only where they differ, or are missing', async () => {
    const endings = async (before: string, after: string) =>
      (await everything(before, after)).rows.map((row) => row.ending);
    expect(await endings('a\r\n', 'b\r\n')).toEqual([undefined, undefined]);
    expect(await endings('a\r\n', 'a\n')).toEqual(['crlf', 'lf']);
    expect(await endings('a\r\n', 'a\r\nb\n')).toEqual([undefined, 'lf']);
    expect(await endings('a\n', 'a')).toEqual([undefined, 'none']);
  });

  it('breaks a text with no LF at each CR, and names that ending', async () => {
    const { rows } = await everything('a\rb\rc\r', 'a\rB\rc\r');
    expect(rows.map(({ text, ending }) => [text, ending])).toEqual([
      ['a', undefined],
      ['b', 'cr'],
      ['B', 'cr'],
      ['c', undefined],
    ]);
    expect((await everything('', 'a\rb\n')).rows.map(({ text }) => text)).toEqual(['a\rb']);
  });

  it('never folds a single line', async () => {
    const text = (word: string) => `${'a\n'.repeat(4)}${word}\n${'b\n'.repeat(7)}${word}\n${'c\n'.repeat(4)}`;
    expect((await everything(text('old'), text('new'))).layout.sections).toEqual([
      { rows: 9, heading: 'a' },
      { rows: 10, heading: 'b' },
    ]);
  });

  it('folds a 1 MB line down to its start and its changes', async () => {
    const before = Array.from({ length: 40_000 }, (_, n) => `function f${n}(){return ${n}}`).join(';');
    const after = before.replace('return 777}', 'return evil}').replace('return 30000}', 'return worse}');
    const { unfolded } = await everything(before, after);
    expect(unfolded.flatMap(marked).join('')).toBe('77730000evilworse');
    expect(unfolded.length).toBeLessThan(14);
  });

  it('finds the change in a line of millions of statements', async () => {
    const half = '1,'.repeat(3_000_000);
    const { unfolded } = await everything(`${half}😀${half}`, `${half}😁${half}`);
    expect(unfolded.flatMap(marked)).toEqual(['😀', '😁']);
  });

  it('never folds a long line that is new', async () => {
    const { rows, unfolded } = await everything('a\n', `a\n${'b'.repeat(9000)}\n`);
    expect(unfolded).toEqual(rows);
  });

  it('ends the opening of a new file after 800 characters', async () => {
    const opening = async (text: string) => (await everything('', text)).layout.opening;
    expect(await opening('123456789\n'.repeat(80))).toBeUndefined();
    expect(await opening('123456789\n'.repeat(100))).toEqual({
      rows: 80,
      lastLength: 9,
      characters: 200,
      lines: 20,
    });
    expect(await opening('12345\n'.repeat(200))).toEqual({
      rows: 134,
      lastLength: 2,
      characters: 400,
      lines: 67,
    });
    expect(await opening('x'.repeat(5000))).toEqual({ rows: 4, lastLength: 50, characters: 4200, lines: 1 });
  });
});

describe('colours', () => {
  it.each([
    ['server', server],
    ['browser', createBrowserHighlighter()],
  ])('are found by the %s highlighter', async (_, highlighter) => {
    expect(await coloured('a.py', '', 'return f("a") # b\n', highlighter)).toEqual([
      'keyword:return',
      'string:"a"',
      'comment:# b',
    ]);
  });

  it.each([
    ['Dockerfile', 'FROM node\n', 'keyword:FROM'],
    ['src/main.zig', 'const a = 1;\n', 'keyword:const'],
    ['A.H', 'return 0;\n', 'keyword:return'],
  ])('follow from the name %s', async (path, text, piece) => {
    expect(await coloured(path, '', text)).toContain(piece);
  });

  it.each(['notes.txt', 'constructor', ''])('are left out for the name "%s"', async (path) => {
    expect(await coloured(path, '', 'const a = 1;\n')).toEqual([]);
  });

  it.each([
    ['a.ts', 'let a;\n', `/**\n${' * text\n'.repeat(9)} * if OLD\n */\n`, 'comment:* if NEW'],
    ['a.py', 'a = 1\n', `def f():\n    """\n${'    text\n'.repeat(9)}    if OLD\n    """\n`, 'string:if NEW'],
    ['a.ts', 'let a;\n', `class A {\n${'  b = 1;\n'.repeat(500)}  private OLD;\n}\n`, 'keyword:private'],
  ])('know what encloses a line deep in %s', async (path, filler, block, piece) => {
    const before = filler.repeat(20_000) + block;
    expect(await coloured(path, before, before.replace('OLD', 'NEW'))).toContain(piece);
  });

  it('never hold up the text while a grammar loads, or when it cannot', async () => {
    const loading = Promise.withResolvers<Highlighter>();
    const highlighter = lazyHighlighter(() => loading.promise);
    const pages = new DiffPages(compare('', 'let a;\n'));
    expect((await pages.page({ path: 'a.ts' }, highlighter)).rows).toMatchObject([
      { text: 'let a;', uncoloured: true },
    ]);
    const patient = pages.page({ path: 'a.ts', patient: true }, highlighter);
    loading.reject(new Error('offline'));
    expect((await patient).rows).toEqual([{ index: 0, kind: 'added', newLine: 1, text: 'let a;' }]);
  });
});
