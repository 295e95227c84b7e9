import { chmodSync, lstatSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';
import { fileState } from '../../workspace/file-change.ts';
import { Rewriter } from './rewriter.ts';

const edit = (old_string: string, new_string: string, path = 'f') => ({ path, old_string, new_string });

describe('edit_file', () => {
  test.for([
    ['a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'A\nb\nx\nc\nD', 'A\r\nb\nx\r\nc\r\nD\n'],
    ['a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['a\r\nb\r\n', '\nb', '', 'a\r\n'],
    ['a\r\nb\r\n', 'a\r\nb', 'a\r\nx\r\nb', 'a\r\nx\r\nb\r\n'],
    ['a\r\nb\r\n', 'a\r\nb\r\n', 'a\nb\n', 'a\nb\n'],
    ['a\nb\n', 'a\r\nb', 'a\r\nx\r\nb', 'a\nx\nb\n'],
    ['a\r\nb\r\n', 'a\r', 'x\r', 'x\r\nb\r\n'],
    ['a\rb\r', 'a\nb', 'a\nx\nb', 'a\rx\rb\r'],
  ] as const)('in %j, %j becomes %j', async ([before, old, replacement, after]) => {
    const { session, read } = await fixture({ files: { f: before }, mode: 'full-access' });
    expect((await session.call('edit_file', edit(old, replacement))).text).toBe('Edited f.');
    expect(read('f')).toBe(after);
  });

  test('changes no byte of any other line, whatever the endings', async () => {
    const [rewriter, context] = [new Rewriter(), new AbortController()];
    const endings = fc.array(fc.constantFrom('\n', '\r\n'), { minLength: 3, maxLength: 60, size: 'max' });
    await fc.assert(
      fc.asyncProperty(endings, fc.nat(), async (ends, pick) => {
        const text = ends.map((end, index) => `<${index}>${end}`).join('');
        const at = pick % (ends.length - 2);
        const old = `<${at}>\n<${at + 1}>\n<${at + 2}>`;
        const change = (whole: string): string => whole.replace(`<${at}>`, 'x').replace(`<${at + 2}>`, 'y');
        const changes = [{ edit: edit(old, change(old)), label: 'old' }];
        const after = await rewriter.apply('f', fileState(Buffer.from(text)), changes, context);
        expect(after.bytes.toString()).toBe(change(text));
      }),
      { seed: 1 },
    );
  });

  test('a file too large to change on the event loop gives the same bytes and the same errors', async () => {
    const inUtf16 = (end: string): Buffer =>
      Buffer.from(`\ufeffx\r\n${'größe\r\n'.repeat(100_000)}${end}`, 'utf16le');
    const { session, workspace } = await fixture({ files: { f: inUtf16('x\r\nlast') }, mode: 'full-access' });
    expect(await session.call('edit_file', edit('x', 'y'))).toMatchObject({
      error: { code: 'ambiguous-match' },
      data: { lines: [1, 100_002] },
    });
    await session.call('edit_file', edit('x\nlast', 'y\nz'));
    await session.call('apply_patch', { patch: '--- a/f\n+++ b/f\n@@\n-y\n+é\n' });
    expect(readFileSync(join(workspace, 'f')).equals(inUtf16('é\r\nz'))).toBe(true);
  });

  test('a miss names a match in characters that look alike', async () => {
    const { session } = await fixture({ mode: 'full-access', files: { f: 'a\n“cafe\u0301”\n' } });
    const { text } = await session.call('edit_file', { path: 'f', old_string: '"café"', new_string: '' });
    expect(text).toContain('line 2 differs only in characters that look alike: "\\u201ccafe\\u0301\\u201d"');
  });

  test('errors say where to look', async () => {
    const { session } = await fixture({
      files: { f: 'x\n\tif (a)  {\nx\naaa', bin: 'a\0' },
      mode: 'full-access',
    });
    const error = async (input: unknown) => (await session.call('edit_file', input)).error;
    expect(await error(edit('x', 'y'))).toMatchObject({
      code: 'ambiguous-match',
      message: expect.stringContaining('lines 1, 3'),
    });
    expect(await error(edit('aa', 'b'))).toMatchObject({ code: 'ambiguous-match' });
    expect((await error(edit('  if (a) {', 'y')))?.message).toContain(
      'line 2 differs only in white space: "\\tif (a)  {"',
    );
    expect(await error(edit('a', 'b', 'bin'))).toMatchObject({ code: 'binary-file' });
    expect(await error(edit('a', 'b', 'missing'))).toMatchObject({ code: 'not-found' });
    expect((await error({ path: 'f', old_string: 'x' }))?.message).toContain(
      'either old_string and new_string, or edits',
    );
  });

  test('refuses text that the encoding cannot hold, and a read-only file', async () => {
    const latin1 = Buffer.from('größe', 'latin1');
    const { session, workspace, read } = await fixture({
      files: { f: latin1, locked: 'a' },
      mode: 'full-access',
    });
    chmodSync(join(workspace, 'locked'), 0o444);
    expect((await session.call('edit_file', edit('größe', '大'))).error?.code).toBe('unencodable');
    expect((await session.call('edit_file', edit('a', 'b', 'locked'))).error?.code).toBe('read-only');
    expect([readFileSync(join(workspace, 'f')), read('locked')]).toEqual([latin1, 'a']);
  });

  test('edits through a symlink, which stays one', async () => {
    const { session, workspace, read } = await fixture({ files: { real: 'a' }, mode: 'full-access' });
    symlinkSync('real', join(workspace, 'f'));
    await session.call('edit_file', edit('a', 'b'));
    expect([read('real'), lstatSync(join(workspace, 'f')).isSymbolicLink()]).toEqual(['b', true]);
  });

  test('keeps what changed on disk since the last edit, even at the same size and time', async () => {
    const { session, workspace, read } = await fixture({ files: { f: 'a b c' }, mode: 'full-access' });
    const path = join(workspace, 'f');
    await session.call('edit_file', edit('a', 'A'));
    chmodSync(path, 0o700);
    await session.call('edit_file', edit('b', 'B'));
    expect(lstatSync(path).mode & 0o777).toBe(0o700);
    const { atime, mtime } = lstatSync(path);
    writeFileSync(path, 'x B c');
    utimesSync(path, atime, mtime);
    await session.call('edit_file', edit('c', 'C'));
    expect(read('f')).toBe('x B C');
  });

  test('edits made at the same time all land', async () => {
    const words = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
    const { session, read } = await fixture({ files: { f: words.join('\n') }, mode: 'full-access' });
    await Promise.all(words.map((word) => session.call('edit_file', edit(word, word.toUpperCase()))));
    expect(read('f')).toBe(words.join('\n').toUpperCase());
  });

  test('two approved edits to one file both land', async () => {
    const { session, read, question, answer } = await fixture({ files: { f: 'a\nb\n' } });
    const calls = [session.call('edit_file', edit('a', 'A')), session.call('edit_file', edit('b', 'B'))];
    expect((await question(2))?.summary).toBe('Edit f');
    let ended = false;
    const results = Promise.all(calls).finally(() => {
      ended = true;
    });
    // The second card shows a file that the first edit changes, so it may be asked again.
    await expect
      .poll(async () => {
        if ((await session.pending()).length > 0) await answer().catch(() => {});
        return ended;
      })
      .toBe(true);
    expect((await results).map((result) => result.status)).toEqual(['done', 'done']);
    expect(read('f')).toBe('A\nB\n');
  });

  test('a miss tells nothing of a file that may not be read', async () => {
    const { session } = await fixture({
      files: { f: 'token =  hunter2' },
      rules: [{ action: 'deny', path: 'f', access: 'read' }],
      mode: 'full-access',
    });
    const result = await session.call('edit_file', edit('token = hunter2', 'x'));
    expect(result.status).toBe('denied');
    expect(result.text).not.toContain('near match');
  });

  test('any subset of hunks changes just those', async () => {
    const { session, workspace, write, answer } = await fixture();
    const text = (changed: number[], ending: string): string =>
      Array.from(
        { length: 60 },
        (_, line) => `${changed.includes(line / 20) ? 'new' : 'é'} ${line};${ending}`,
      ).join('');
    const edits = [0, 20, 40].map((line) => ({ old_string: `é ${line};`, new_string: `new ${line};` }));
    const format = fc.constantFrom<[BufferEncoding, string]>(
      ['utf8', ''],
      ['latin1', ''],
      ['utf16le', '\ufeff'],
    );
    await fc.assert(
      fc.asyncProperty(
        fc.subarray([0, 1, 2], { minLength: 1 }),
        fc.constantFrom('\n', '\r\n'),
        format,
        async (hunks, ending, [encoding, mark]) => {
          write({ f: Buffer.from(mark + text([], ending), encoding) });
          const call = session.call('edit_file', { path: 'f', edits });
          await answer({ hunks });
          expect((await call).status).toBe('done');
          expect(readFileSync(join(workspace, 'f'))).toEqual(
            Buffer.from(mark + text(hunks, ending), encoding),
          );
        },
      ),
      { seed: 1, numRuns: 20 },
    );
  });
});

describe('write_file', () => {
  const overwrite = { path: 'f', content: 'new\n' };

  test('overwrites only what was read and is unchanged, also after a restart', async () => {
    const { session, runtime, open, read, write } = await fixture({
      files: { f: 'one' },
      mode: 'full-access',
    });
    expect((await session.call('write_file', overwrite)).error?.code).toBe('not-read');
    await session.call('edit_file', edit('one', 'two'));
    expect((await session.call('write_file', overwrite)).error?.code).toBe('not-read');
    await session.call('read_file', { path: 'f' });
    write({ f: 'by hand' });
    expect((await session.call('write_file', overwrite)).error?.code).toBe('changed-since-read');
    await session.call('read_file', { path: 'f' });
    await session.call('edit_file', edit('hand', 'agent'));
    await runtime.close();

    const restarted = await open();
    const other = await restarted.runtime.openSession({ id: 'other' });
    expect((await other.call('write_file', overwrite)).error?.code).toBe('not-read');
    expect((await restarted.session.call('write_file', overwrite)).status).toBe('done');
    expect((await restarted.session.call('write_file', { path: 'f', content: 'again' })).status).toBe('done');
    expect(read('f')).toBe('again');
  });

  test('the host may ask for a read before edits too, or before nothing', async () => {
    const { runtime, open } = await fixture({ files: { f: 'one' }, mode: 'full-access' });
    await runtime.close();
    const strict = await open({ requireRead: 'edit' });
    expect((await strict.session.call('edit_file', edit('one', 'two'))).error?.code).toBe('not-read');
    await strict.runtime.close();
    const lax = await open({ requireRead: 'never' });
    expect((await lax.session.call('write_file', overwrite)).status).toBe('done');
  });

  test('keeps the encoding, mark and endings of the file that it replaces', async () => {
    const { session, workspace } = await fixture({
      files: { f: Buffer.from('\ufeffold\r\n', 'utf16le') },
      mode: 'full-access',
    });
    await session.call('read_file', { path: 'f' });
    await session.call('write_file', overwrite);
    expect(readFileSync(join(workspace, 'f'), 'utf16le')).toBe('\ufeffnew\r\n');
  });

  test('says when the path cannot be a file', async () => {
    const { session } = await fixture({ files: { 'd/f': '' }, mode: 'full-access' });
    const code = async (path: string) =>
      (await session.call('write_file', { path, content: 'x' })).error?.code;
    expect([await code('d'), await code('new/'), await code('d/f/g')]).toEqual([
      'not-a-file',
      'not-a-file',
      'not-a-folder',
    ]);
  });
});

describe('a change that cannot be written', () => {
  const adding = (...paths: string[]) => paths.map((path) => `*** Add File: ${path}\n+x\n`).join('');
  const patch = (body: string) => ({ patch: `*** Begin Patch\n${body}*** End Patch` });

  test.for([
    ['write_file', { path: 'f/a/b', content: '' }, 'f is a file, so f/a/b cannot be made under it.'],
    ['apply_patch', patch(adding('new', 'f/a')), 'f is a file, so f/a cannot'],
    ['apply_patch', patch(adding('new/a', 'new')), 'new is a file, so new/a cannot'],
    ['memory_append', { note: 'x' }, '.countersign is a file'],
    ['edit_file', edit('a', 'b', 'locked'), 'locked is read-only'],
  ])('fails before anyone is asked: %s %j', async ([tool, input, text]) => {
    const { session, workspace } = await fixture({ files: { f: 'a', '.countersign': '', locked: 'a' } });
    chmodSync(join(workspace, 'locked'), 0o444);
    expect(await session.call(tool, input)).toMatchObject({
      status: 'failed',
      text: expect.stringContaining(text),
    });
  });

  test('is told from a patch that clears its own way', async () => {
    const { session, read } = await fixture({ files: { f: 'a' }, mode: 'full-access' });
    await session.call('apply_patch', patch(`*** Delete File: f\n${adding('f/a')}`));
    expect(read('f/a')).toBe('x\n');
  });
});
