import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { fixture, writeFiles } from '../../../../../test/support/fixture.ts';

const project = {
  '.github/ci.yml': 'needle\n',
  '.git/config': 'needle\n',
  '.gitignore': 'dist/\n*.log\n',
  'debug.log': 'needle\n',
  'dist/out.js': 'needle\n',
  'node_modules/x/index.js': 'needle\n',
  'src/a.ts': 'one\nNeedle(\nthree\n',
  'src/deep/b.ts': 'needle\n',
};

describe('search_codebase', () => {
  test('searches dot folders, and leaves out what is ignored unless asked', async () => {
    const { session } = await fixture({ files: project });
    const text = async (input: object): Promise<string> =>
      (await session.call('search_codebase', { pattern: 'needle', ...input })).text;
    expect(await text({})).toBe('.github/ci.yml:1:needle\nsrc/deep/b.ts:1:needle');
    expect(await text({ glob: '*.ts', ignore_case: true })).toBe(
      'src/a.ts:2:Needle(\nsrc/deep/b.ts:1:needle',
    );
    expect(await text({ pattern: 'Needle(', literal: true, context: 1, path: 'src' })).toBe(
      'src/a.ts-1-one\nsrc/a.ts:2:Needle(\nsrc/a.ts-3-three',
    );
    expect(await text({ path: 'node_modules' })).toBe('node_modules/x/index.js:1:needle');
    expect(await text({ path: 'debug.log' })).toBe('debug.log:1:needle');
    expect(await text({ pattern: '--version' })).toMatch(/^No matches/);
  });

  test('finds the line and the window in files as other systems save them', async () => {
    const long = `${'x'.repeat(2000)} needle ${'y'.repeat(2000)}`;
    const files = {
      cr: 'one\rtwo needle\rthree\r',
      'latin-1': Buffer.from('Größe needle\n', 'latin1'),
      'utf-16': Buffer.from(`\ufeffneedle é\r\n${long}\r\nneedle`, 'utf16le'),
      'crashed.log': '\0\0needle\n',
    };
    const { session } = await fixture({ files });
    const text = async (input: object): Promise<string> =>
      (await session.call('search_codebase', { pattern: 'needle', ...input })).text;
    expect(await text({ glob: 'cr', context: 1 })).toBe('cr-1-one\ncr:2:two needle\ncr-3-three');
    expect(await text({ pattern: 'G.*needle' })).toBe('latin-1:1:Größe needle');
    expect(await text({ path: 'utf-16' })).toMatch(
      /^utf-16:1:needle é\nutf-16:2:…x+ needle y+…\nutf-16:3:needle$/,
    );
    expect(await text({ path: 'crashed.log' })).toBe('crashed.log:1:  needle');
  });

  test('finds and shows text in legacy encodings, each line under its own file', async () => {
    const japanese = 'a = 1\n// 設定ファイルを読み込み、結果を表示します';
    const russian = '// Читает настройки и возвращает результат\nb = 2\n';
    const files = {
      euc: iconv.encode(japanese, 'euc-jp'),
      sjis: iconv.encode(japanese, 'shift_jis'),
      utf8: japanese,
      win: iconv.encode(russian, 'windows-1251'),
      'wide.txt': iconv.encode(russian, 'utf-16le', { addBOM: true }),
      'large.log': Buffer.concat([
        Buffer.alloc(21 * 2 ** 20, `${'.'.repeat(1023)}\n`),
        iconv.encode(russian, 'windows-1251'),
      ]),
    };
    const { session } = await fixture({ files });
    const text = async (input: object): Promise<string> =>
      (await session.call('search_codebase', input)).text;
    const [comment, remark] = [japanese.split('\n')[1], russian.split('\n')[0]];
    expect(await text({ pattern: '表示', context: 1 })).toBe(
      ['euc', 'sjis', 'utf8'].map((name) => `${name}-1-a = 1\n${name}:2:${comment}`).join('\n'),
    );
    expect(await text({ pattern: 'ЧИТАЕТ', ignore_case: true })).toBe(
      `large.log:21505:${remark}\nwide.txt:1:${remark}\nwin:1:${remark}`,
    );
    expect(await text({ pattern: '//', glob: 'win' })).toBe(`win:1:${remark}`);
    expect(await text({ pattern: 'b =', path: 'wide.txt' })).toBe('wide.txt:2:b = 2');
    // The second byte of 表 is a backslash.
    expect(await text({ pattern: '\\', literal: true, path: 'sjis' })).toBe('No matches.');
  });

  test('an accent matches however it is composed', async () => {
    const { session } = await fixture({ files: { f: 'café\ncafe\u0301\ncafe\n' } });
    const { text } = await session.call('search_codebase', { pattern: 'café$' });
    expect(text).toBe('f:1:café\nf:2:cafe\u0301');
  });

  test('globs mean what a model means by them', async () => {
    const files = {
      'a [copy]/app/[id]/page.tsx': 'needle',
      'a [copy]/app/a.js': 'needle',
      'a [copy]/app/b.md': 'needle',
    };
    const { runtime, workspace: parent } = await fixture({ files });
    const workspace = join(parent, 'a [copy]');
    const session = await runtime.openSession({ workspace });
    const found = async (pattern: string): Promise<string> =>
      (await session.call('find_files', { pattern })).text;
    expect(await found('app/[id]/*')).toBe('app/[id]/page.tsx');
    expect(await found('[ab].*')).toBe('app/a.js\napp/b.md');
    expect(await found('*.js, *.md')).toBe('app/a.js\napp/b.md');
    expect(await found(`${workspace}/**/*.md`)).toBe('app/b.md');
    const search = { pattern: 'needle', path: 'app', glob: 'app/*.js' };
    expect((await session.call('search_codebase', search)).text).toBe('app/a.js:1:needle');
    expect((await session.call('search_codebase', { pattern: 'a(?=b)' })).text).toContain('look-around');
  });

  test('a bad pattern or glob is an error', async () => {
    const { session } = await fixture({ files: project });
    for (const input of [{ pattern: 'a(' }, { pattern: 'a', glob: '[' }, { pattern: 'a\nb' }]) {
      expect((await session.call('search_codebase', input)).error?.code).toBe('bad-pattern');
    }
  });

  test('stops at 100 matches and flags it', async () => {
    const { session } = await fixture({ files: { f: 'x\n'.repeat(101) } });
    expect((await session.call('search_codebase', { pattern: 'x' })).data).toMatchObject({
      matches: { length: 100 },
      truncated: true,
    });
    expect((await session.call('search_codebase', { pattern: 'x', limit: 101 })).data).toMatchObject({
      truncated: false,
    });
  });

  test('shows a window around a match in a very long line', async () => {
    const { session } = await fixture({ files: { f: `\n${'€'.repeat(1e6)}needle${'€'.repeat(1e6)}\n` } });
    expect((await session.call('search_codebase', { pattern: 'needle' })).text).toMatch(
      /^f:2:…€{50,99}needle€{50,99}…$/,
    );
  });

  test('finds lines however the file was saved', async () => {
    const text = 'größe end\r\n';
    const files = {
      a: `\ufeff${text}`,
      b: Buffer.from(text, 'latin1'),
      ç: Buffer.from(`\ufeff${text}`, 'utf16le'),
    };
    const { session } = await fixture({ files });
    for (const pattern of ['end$', 'größe']) {
      expect((await session.call('search_codebase', { pattern })).text).toBe(
        'a:1:größe end\nb:1:größe end\nç:1:größe end',
      );
    }
  });
});

test('find_files matches names anywhere, and paths from the folder', async () => {
  const { session, workspace } = await fixture({ files: project });
  const find = async (pattern: string, more = {}) =>
    ((await session.call('find_files', { pattern, ...more })).data as { files: string[] }).files;
  expect(await find('*.ts')).toEqual(['src/a.ts', 'src/deep/b.ts']);
  expect(await find('./src/*.ts')).toEqual(['src/a.ts']);
  expect(await find(`${workspace}/src/**/b.*`)).toEqual(['src/deep/b.ts']);
  expect(await find('**/*.{js,yml,log}')).toEqual(['.github/ci.yml']);
  expect(await find('dist/**')).toEqual(['dist/out.js']);
  expect(await find('*', { path: 'src/deep' })).toEqual(['src/deep/b.ts']);
  expect(await find('missing/*')).toEqual([]);
  expect((await session.call('find_files', { pattern: '*.ts', limit: 1 })).text).toContain('Showing 1 of 2');
  expect((await session.call('find_files', { pattern: '[' })).error?.code).toBe('bad-pattern');
  expect((await session.call('find_files', { pattern: '*', path: 'missing' })).error?.code).toBe('not-found');
  expect((await session.check('find_files', { pattern: '../*' })).verdict).toBe('ask');
});

test('list_directory names what it leaves out, and a limit cuts the deepest first', async () => {
  const { session } = await fixture({ files: project });
  expect((await session.call('list_directory', {})).text.split('\n')).toEqual([
    ...['.github/', '.github/ci.yml', '.gitignore', 'debug.log', 'src/', 'src/a.ts', 'src/deep/'],
    '[Left out: .git/, dist/, node_modules/. Give one as the path to list it.]',
  ]);
  expect((await session.call('list_directory', { limit: 4 })).data).toMatchObject({
    entries: ['.github', '.gitignore', 'debug.log', 'src'].map((path) => ({ path })),
    truncated: true,
  });
  expect((await session.call('list_directory', { path: 'dist' })).text).toBe('out.js');
});

test('what may not be read is left out and counted, whether it matches or not', async () => {
  const { session, root, workspace } = await fixture({
    files: { 'private/plans.txt': 'merger', '.env': 'merger', 'open.txt': 'hello' },
    rules: [{ action: 'deny', path: 'private/**' }],
  });
  writeFiles(root, { 'outside/notes.txt': 'merger' });
  symlinkSync('../outside', join(workspace, 'link'));
  symlinkSync('private/plans.txt', join(workspace, 'alias'));
  const text = async (tool: string, input: object): Promise<string> => (await session.call(tool, input)).text;

  const hit = await text('search_codebase', { pattern: 'merger' });
  expect(hit).toContain('Left out: 2 files');
  expect(await text('search_codebase', { pattern: 'absent' })).toBe(hit);
  expect(await text('search_codebase', { pattern: 'merger', glob: 'plans*' })).toBe(hit);
  expect(await text('find_files', { pattern: 'plans*' })).toBe(
    await text('find_files', { pattern: 'absent*' }),
  );
  const listing = await text('list_directory', { depth: 5 });
  expect(listing).toMatch(/open\.txt.*Left out: \d entries/s);
  expect(listing).not.toMatch(/plans|notes|\.env/);
});

test('a listing that is cut still says what may not be read', async () => {
  const names = Array.from({ length: 450 }, (_, index) => [String(index).padStart(250, '0'), '']);
  const { session } = await fixture({ files: { ...Object.fromEntries(names), '.env': '' } });
  const ending = /\[Cut: .*\]\n\[Left out: 1 \w+ that may not be read without permission\.\]$/;
  expect((await session.call('list_directory', {})).text).toMatch(ending);
  expect((await session.call('find_files', { pattern: '*', limit: 1000 })).text).toMatch(ending);
});
