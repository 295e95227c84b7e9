import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { compare, DiffPages } from '@countersign/diff';
import { diffPageSchema } from '@countersign/protocol';
import { afterAll, describe, expect, it } from 'vitest';
import { type FileChange, fileState } from '../workspace/file-change.ts';
import { maxBytes } from './content-diff.ts';
import { DiffService } from './diff-service.ts';
import { runWithin } from './time-limit.ts';

const service = new DiffService();
afterAll(() => service.close());

type Content = string | Buffer | null;

function change(before: Content, after: Content, path = '/a.ts'): FileChange {
  const state = (content: Content) => (content === null ? null : fileState(Buffer.from(content), 0o100755));
  return { path, realPath: path, before: state(before), after: state(after) };
}

function rows({ path, before, after }: FileChange, query = {}, from = service) {
  const read = async (hash: string) => (hash === before?.hash ? before : after)?.bytes as Buffer;
  return from.rows({ path, before: before?.hash ?? null, after: after?.hash ?? null, ...query }, read);
}

/** Three places to edit, far enough apart to be three hunks. */
const text = (words: string[], gap = 10, ending = '\n'): string =>
  words.map((word) => `let ${word};`).join(`${ending}// café`.repeat(gap) + ending);

describe('chooseHunks', () => {
  const formats: Record<string, (text: string) => Buffer> = {
    'UTF-8': (text) => Buffer.from(text),
    'UTF-8 with a BOM': (text) => Buffer.from(`\ufeff${text}`),
    'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    'Latin-1': (text) => Buffer.from(text, 'latin1'),
  };

  describe.each([
    ['small', 10],
    ['large', 5000],
  ])('in a %s file', (_, gap) => {
    it.each(Object.keys(formats))('keeps every other byte of %s with CRLF', async (name) => {
      const saved = (...words: string[]): Buffer => formats[name](text(words, gap, '\r\n'));
      const [chosen] = await service.chooseHunks(
        [change(saved('a', 'b', 'c'), saved('A', 'B', 'C'))],
        [2, 0],
      );
      const expected = fileState(saved('A', 'b', 'C'));
      expect(chosen.after?.bytes.equals(expected.bytes)).toBe(true);
      expect(chosen.after).toMatchObject({ hash: expected.hash, mode: 0o100755 });
    });
  });

  const changes = [
    change(Buffer.from([0, 1]), Buffer.from([0, 2]), '/binary'),
    change(text(['a', 'b']), text(['A', 'B']), '/text'),
    change('same', 'same', '/renamed'),
    change(null, '', '/empty'),
    change('gone\n', null, '/deleted'),
  ];

  it('counts through all files, and a change without text hunks as one', async () => {
    const paths = async (hunks: number[]) =>
      (await service.chooseHunks(changes, hunks)).map(({ path }) => path);
    expect(await paths([0, 3])).toEqual(['/binary', '/renamed']);
    expect(await paths([2, 4])).toEqual(['/text', '/empty']);
    expect(await service.chooseHunks(changes, [0, 1, 2, 3, 4, 5])).toEqual(changes);
  });

  it.each([6, -1, 0.5])('refuses hunk %s', async (hunk) => {
    await expect(service.chooseHunks(changes, [0, hunk])).rejects.toMatchObject({ code: 'invalid-answer' });
  });

  it('refuses a hunk that the old encoding cannot hold', async () => {
    const converted = change(Buffer.from(text(['a', 'b']), 'latin1'), text(['日本', 'B']));
    await expect(service.chooseHunks([converted], [0])).rejects.toMatchObject({ code: 'unencodable' });
  });
});

describe('rows', () => {
  it('agree with the outline, and come coloured', async () => {
    const edit = change(text(['a', 'b', 'c']), text(['A', 'b', 'C']));
    const [outline] = await service.outline([edit]);
    const { layout } = diffPageSchema.parse(await rows(edit));
    expect(outline).toMatchObject({ binary: false, added: 2, removed: 2, hunks: { length: 2 } });
    expect(layout?.sections.filter((section) => section.heading)).toHaveLength(2);
    await expect
      .poll(async () => (await rows(edit, { rows: [0], patient: true })).rows[0].colours)
      .toEqual([3, 2]);
  });

  it('say what no row can show', async () => {
    const layout = async (before: Content, after: Content) => (await rows(change(before, after))).layout;
    expect(await layout('a', Buffer.from([0, 1]))).toMatchObject({ opaque: 'binary', sizes: [1, 2] });
    expect(await layout('\ufeffa', 'a')).toMatchObject({ added: 0, encodings: ['UTF-8 BOM', 'UTF-8'] });
    expect(await layout(null, Buffer.alloc(maxBytes + 1, 'a'))).toMatchObject({ opaque: 'too-large' });
    expect(await layout(null, '\n'.repeat(400_001))).toMatchObject({ opaque: 'too-large' });
  });
});

describe('the worker', () => {
  it('leaves a text plain when a pattern of its grammar backtracks without end', async () => {
    const pages = new DiffPages(compare('', `${'a'.repeat(60)}!\n`));
    const grammar = (line: string) => ({ colours: /^(a+)+$/.test(line) ? [1, 1] : [], state: null });
    const highlighter = { grammarFor: () => grammar, guard: (work: () => void) => runWithin(20, work) };
    expect((await pages.page({ path: 'a' }, highlighter)).rows).toEqual([
      { index: 0, kind: 'added', newLine: 1, text: `${'a'.repeat(60)}!` },
    ]);
  });

  it('fails what is under way when it is closed, and takes no more', async () => {
    const closing = new DiffService();
    const underWay = expect(closing.outline([change(null, 'a\n'.repeat(100_000))])).rejects.toThrow('closed');
    await closing.close();
    await underWay;
    await expect(rows(change('a', 'b'), {}, closing)).rejects.toMatchObject({ code: 'closed' });
  });

  it('keeps a process alive for its answer, and no longer', async () => {
    const script = `
      const { DiffService } = await import(${JSON.stringify(new URL('diff-service.ts', import.meta.url))});
      const service = new DiffService();
      const page = await service.rows({ path: 'a', before: null, after: 'b' }, async () => Buffer.from('hello'));
      service.warm();
      console.log(page.rows[0].text);`;
    const flags = ['--conditions=countersign-source', '--input-type=module', '--eval', script];
    expect((await promisify(execFile)(process.execPath, flags)).stdout).toBe('hello\n');
  });
});
