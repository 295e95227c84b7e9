import { execFileSync } from 'node:child_process';
import { appendFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';

const png = Buffer.from('89504e470d0a1a0a0000000d', 'hex');
const numbers = (amount: number, ending = '\n'): string =>
  Array.from({ length: amount }, (_, index) => `é€ ${index + 1}${ending}`).join('');

test('reads a file alike however it was saved', async () => {
  const files = {
    plain: 'größe\nb\n',
    crlf: 'größe\r\nb\r\n',
    cr: 'größe\rb\r',
    open: 'größe\nb',
    marked: '\ufeffgröße\nb\n',
    latin1: Buffer.from('größe\nb\n', 'latin1'),
    utf16: Buffer.from('\ufeffgröße\r\nb\r\n', 'utf16le'),
  };
  const { session } = await fixture({ files });
  for (const path of Object.keys(files))
    expect((await session.call('read_file', { path })).text, path).toBe('1\tgröße\n2\tb');
});

test('pages, and says how to read on', async () => {
  const { session } = await fixture({ files: { f: numbers(2500), empty: '' } });
  const first = await session.call('read_file', { path: 'f' });
  expect(first.text).toMatch(
    /2000\té€ 2000\n\[Showing lines 1 to 2000 of 2500. Pass offset 2001 to read on.]$/,
  );
  expect(await session.call('read_file', { path: 'f', offset: 2500, limit: 1 })).toMatchObject({
    text: '2500\té€ 2500',
    data: { truncated: false },
  });
  expect((await session.call('read_file', { path: 'f', offset: 2501 })).error?.message).toContain(
    'only 2500 lines',
  );
  expect((await session.call('read_file', { path: 'empty' })).text).toBe('[empty is empty.]');
});

test.for(['utf8', 'utf16le'] as const)(
  'no character or line is torn between the pieces of a large %s file',
  async (encoding) => {
    const { session } = await fixture({
      files: { f: Buffer.from(`\ufeff${numbers(120_000, '\r\n')}`, encoding) },
    });
    let text = '';
    for (let offset = 1, more = true; more; ) {
      const result = await session.call('read_file', { path: 'f', offset, limit: 1e6 });
      const data = result.data as { lines: number; truncated: boolean };
      expect(Buffer.byteLength(result.text)).toBeLessThan(100_000);
      text += `${result.text.replace(/^\d+\t|\n\[Showing.*/gm, '')}\n`;
      [offset, more] = [offset + data.lines, data.truncated];
    }
    expect(text === numbers(120_000)).toBe(true);
  },
);

test('cuts a line that is too long, and says so', async () => {
  const { session } = await fixture({ files: { f: `${'é'.repeat(1e6)}\nlast` } });
  expect((await session.call('read_file', { path: 'f' })).text).toMatch(
    /é\n\[Line 1 is too long.*\n.*offset 2/,
  );
  expect((await session.call('read_file', { path: 'f', offset: 2 })).text).toBe('2\tlast');
});

test('reads the start of a 3 GB file, and refuses to edit it', async () => {
  const { session, workspace } = await fixture({ files: { f: numbers(120_000) }, mode: 'full-access' });
  truncateSync(join(workspace, 'f'), 3e9);
  expect((await session.call('read_file', { path: 'f', limit: 1 })).text).toContain('1\té€ 1\n');
  expect((await session.call('edit_file', { path: 'f', old_string: 'a', new_string: 'b' })).error?.code).toBe(
    'too-large',
  );
});

test('a large file that changes after a read cannot be overwritten', async () => {
  const { session, workspace } = await fixture({ files: { f: numbers(120_000) }, mode: 'full-access' });
  await session.call('read_file', { path: 'f', limit: 1 });
  appendFileSync(join(workspace, 'f'), 'more');
  expect((await session.call('write_file', { path: 'f', content: '' })).error?.code).toBe(
    'changed-since-read',
  );
  await session.call('read_file', { path: 'f', limit: 1 });
  expect((await session.call('write_file', { path: 'f', content: '' })).status).toBe('done');
});

test('refuses what is not a text file, and points to the right tool', async () => {
  const { session, workspace } = await fixture({ files: { 'd/picture': png, bin: 'a\0b' } });
  execFileSync('mkfifo', [join(workspace, 'fifo')]);
  const advice = {
    'd/picture': 'view_image',
    d: 'list_directory',
    fifo: 'FIFO',
    bin: 'binary',
    missing: 'find_files',
  };
  for (const [path, words] of Object.entries(advice)) {
    expect((await session.call('read_file', { path })).error?.message).toContain(words);
  }
});

test('view_image goes by the bytes, not the name', async () => {
  const { session, workspace } = await fixture({ files: { 'a.jpg': png, 'b.png': 'text', 'huge.png': png } });
  truncateSync(join(workspace, 'huge.png'), 21 * 2 ** 20);
  expect((await session.call('view_image', { path: 'a.jpg' })).images).toEqual([
    { mediaType: 'image/png', data: png.toString('base64') },
  ]);
  expect((await session.call('view_image', { path: 'b.png' })).error?.code).toBe('not-an-image');
  expect((await session.call('view_image', { path: 'huge.png' })).error?.code).toBe('too-large');
});
