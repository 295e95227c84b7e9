import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixture, temporaryFolder, writeFiles } from '../../../../../test/support/fixture.ts';

const unified = (body: string): string => `--- a/f\n+++ b/f\n${body}`;
const envelope = (body: string): string => `*** Begin Patch\n*** Update File: f\n${body}*** End Patch`;

test.for([
  [
    'a patch saved with CRLF',
    'a\nb\n',
    unified('@@ -1,2 +1,2 @@\n a\n-b\n+B\n').replaceAll('\n', '\r\n'),
    'a\nB\n',
  ],
  [
    'prose and a fence around it',
    'a\n',
    `Here:\n- a list\n\`\`\`diff\n${unified('@@ -1 +1 @@\n-a\n+A\n')}\`\`\`\nDone.`,
    'A\n',
  ],
  [
    'prefixes from diff.mnemonicPrefix',
    'a\n',
    'diff --git i/f w/f\n--- i/f\n+++ w/f\n@@ -1 +1 @@\n-a\n+A\n',
    'A\n',
  ],
  ['times after a space', 'a\n', '--- f 2024-01-01 10:00:00\n+++ f 2024-01-01 10:00:01\n@@\n-a\n+A\n', 'A\n'],
  ['stars after the end of the envelope', 'a\n', `${envelope('-a\n+A\n')} ***`, 'A\n'],
  ['a mail signature', 'a\n', unified('@@ -1 +1 @@\n-a\n+A\n-- \n2.47.0\n\n'), 'A\n'],
  [
    'a context line that lost its space',
    'a\n\nb\n',
    unified('@@ -1,3 +1,3 @@\n a\n\n-b\n+B\n\n'),
    'a\n\nB\n',
  ],
  [
    'lines that look like file names',
    '-- a\nz\n',
    unified('@@ -1,2 +1,2 @@\n--- a\n+++ b\n z\n'),
    '++ b\nz\n',
  ],
  ['counts that are too small', 'a\nb\nc\n', unified('@@ -1 +1 @@\n-a\n+A\n b\n-c\n+C\n'), 'A\nb\nC\n'],
  ['hunks out of order', 'a\nb\nc\n', unified('@@ -3 +3 @@\n-c\n+C\n@@ -1 +1 @@\n-a\n+A\n'), 'A\nb\nC\n'],
  ['the match nearest to the header', 'x\n1\n2\n3\nx\n', unified('@@ -4 +4 @@\n-x\n+y\n'), 'x\n1\n2\n3\ny\n'],
  ['an unmentioned missing last newline', 'a\r\nb', unified('@@\n b\n+c\n'), 'a\r\nb\r\nc'],
  [
    'the name of a backup as the old path',
    'a\n',
    '--- f.orig\t2026-01-01 10:00:00\n+++ f\t2026-01-02 10:00:00\n@@ -1 +1 @@\n-a\n+A\n',
    'A\n',
  ],
  [
    'an anchor',
    'def a():\n  pass\ndef b():\n  pass\n',
    envelope('@@ def b\n-  pass\n+  go()\n'),
    'def a():\n  pass\ndef b():\n  go()\n',
  ],
  ['the end of the file', 'x\nx\n', envelope('@@\n-x\n+y\n*** End of File\n'), 'x\ny\n'],
  ['one file twice', 'a\n', unified('@@ -1 +1 @@\n-a\n+b\n') + unified('@@ -1 +1 @@\n-b\n+c\n'), 'c\n'],
] as const)('applies with %s', async ([, before, patch, after]) => {
  const { session, read } = await fixture({ files: { f: before }, mode: 'full-access' });
  expect((await session.call('apply_patch', { patch })).text).toBe('Edited f.');
  expect(read('f')).toBe(after);
});

test('refuses what it would have to guess at, and says why', async () => {
  const files = { f: 'x\n\ty\nx\n', g: 'g\n' };
  const { session, read } = await fixture({ files, mode: 'full-access' });
  const refusals = {
    'matches at lines 1, 3': envelope('@@\n-x\n+z\n'),
    'differs only in white space': unified('@@ -2 +2 @@\n-  y\n+z\n'),
    'outside any hunk': unified('@@ -1,3 +1,3 @@\n-x\n+z\n\ty\n-x\n+z\n'),
    'cut short': '*** Begin Patch\n*** Delete File: f\n',
    'holds more than': '--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n',
    'g already exists': envelope('*** Move to: g\n'),
    'f already exists': '--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+z\n',
    overlaps: unified('@@ -1 +1 @@\n-x\n+y\n@@ -1 +1 @@\n-x\n+z\n'),
    'Binary files': 'diff --git a/f b/f\nindex 1..2 100644\nBinary files a/f and b/f differ\n',
    symlink: 'diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+/etc\n',
  };
  for (const [words, patch] of Object.entries(refusals)) {
    expect((await session.call('apply_patch', { patch })).error?.message).toContain(words);
  }
  expect({ f: read('f'), g: read('g') }).toEqual(files);
});

test('one file outside the workspace denies the whole patch', async () => {
  const { session, read } = await fixture({ files: { f: 'a\n' }, mode: 'full-access' });
  const patch = envelope('@@\n-a\n+b\n*** Add File: ../escape\n+x\n');
  expect((await session.call('apply_patch', { patch })).status).toBe('denied');
  expect(read('f')).toBe('a\n');
});

test('deleting a symlink leaves its target', async () => {
  const { session, workspace } = await fixture({ files: { real: 'a\n' }, mode: 'full-access' });
  symlinkSync('real', join(workspace, 'link'));
  const result = await session.call('apply_patch', {
    patch: '*** Begin Patch\n*** Delete File: link\n*** End Patch',
  });
  expect([result.text, readdirSync(workspace)]).toEqual(['Deleted link.', ['real']]);
});

test("follows git's renames, copies, modes, empty files and quoted names", async () => {
  const files = {
    'old name': 'moved\n',
    'größe.txt': 'a\n',
    'run me': 'x\n',
    gone: 'bytes\0',
    source: 'copied\n',
  };
  const { session, workspace } = await fixture({ files, mode: 'full-access' });
  const repository = temporaryFolder();
  const git = (...args: string[]): string => execFileSync('git', args, { cwd: repository, encoding: 'utf8' });
  cpSync(workspace, repository, { recursive: true });
  git('init', '-q');
  git('add', '-A');
  const tree = git('write-tree').trim();
  renameSync(join(repository, 'old name'), join(repository, 'new name'));
  chmodSync(join(repository, 'run me'), 0o755);
  rmSync(join(repository, 'gone'));
  writeFiles(repository, { 'größe.txt': 'b\n', empty: '', copy: 'copied\n' });
  git('add', '-A');
  const patch = git('diff', '--cached', '--find-copies-harder', tree);
  rmSync(join(repository, '.git'), { recursive: true });

  expect((await session.call('apply_patch', { patch })).text).toContain('Renamed old name to new name.');
  const describe = (folder: string) =>
    readdirSync(folder).map((name) => [
      name,
      readFileSync(join(folder, name), 'utf8'),
      statSync(join(folder, name)).mode,
    ]);
  expect(describe(workspace)).toEqual(describe(repository));
});

test('a patch by git diff gives the exact bytes, in each line ending and encoding', async () => {
  const { session, workspace, write } = await fixture({ mode: 'full-access' });
  const scratch = temporaryFolder();
  const word = fc.constantFrom(
    '',
    'a',
    'b',
    'größe',
    ' ',
    '-- a',
    '++ b',
    '@@ -1 +1 @@',
    '\\ x',
    '*** End Patch',
  );
  const pair = fc.constantFrom(['\n'], ['\r\n'], ['\r'], ['\n', '\r\n']).chain((endings) => {
    const line = fc.tuple(word, fc.constantFrom(...endings)).map((parts) => parts.join(''));
    const rows = fc.array(fc.tuple(line, fc.constantFrom(0, 1, 2, 2, 2, 2, 2, 2, 2, 2)), {
      maxLength: 30,
      size: 'max',
    });
    return fc
      .tuple(rows, word, word)
      .map(([lines, ...ends]) =>
        ends.map(
          (end, side) =>
            `é${endings[0]}${lines.flatMap(([text, sides]) => (sides === 1 - side ? [] : text)).join('')}${end}`,
        ),
      );
  });
  const format = fc.constantFrom<[BufferEncoding, string]>(
    ['utf8', ''],
    ['utf8', '\ufeff'],
    ['latin1', ''],
    ['utf16le', '\ufeff'],
  );
  await fc.assert(
    fc.asyncProperty(pair, format, async ([before = '', after = ''], [encoding, mark]) => {
      fc.pre(before !== after);
      const shownMark = encoding === 'utf8' ? mark : '';
      writeFiles(scratch, { 'a/f': shownMark + before, 'b/f': shownMark + after });
      const patch = spawnSync('git', ['diff', '--no-index', '--no-prefix', 'a/f', 'b/f'], {
        cwd: scratch,
        encoding: 'utf8',
      }).stdout;
      write({ f: Buffer.from(mark + before, encoding) });
      expect((await session.call('apply_patch', { patch })).text).toBe('Edited f.');
      expect(readFileSync(join(workspace, 'f'), encoding)).toBe(mark + after);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('an arbitrary string is a clear error and changes nothing', async () => {
  const { session, workspace, read } = await fixture({ files: { f: 'kept\n' }, mode: 'full-access' });
  const piece = fc.constantFrom(
    '--- a/f',
    '+++ b/f',
    '@@ -1 +1 @@\n-z',
    '-x',
    ' y',
    '\\',
    '*** Begin Patch',
    '*** End Patch',
    'diff --git ',
    '--- ',
  );
  const patches = fc
    .array(fc.oneof(piece, piece, fc.string({ unit: 'binary' })))
    .map((lines) => lines.join('\n'));
  await fc.assert(
    fc.asyncProperty(patches, async (patch) => {
      expect((await session.call('apply_patch', { patch })).error?.code).toMatch(
        /^(bad-patch|no-match|not-found|bad-path)$/,
      );
    }),
    { seed: 1, numRuns: 200 },
  );
  expect([readdirSync(workspace), read('f')]).toEqual([['f'], 'kept\n']);
});

test('to delete a file and add it again is to overwrite it', async () => {
  const { session, read } = await fixture({ files: { f: 'old\r\n' }, mode: 'full-access' });
  const patch = '*** Begin Patch\n*** Delete File: f\n*** Add File: f\n+new\n*** End Patch';
  expect((await session.call('apply_patch', { patch })).error?.code).toBe('not-read');
  await session.call('read_file', { path: 'f' });
  await session.call('apply_patch', { patch });
  expect(read('f')).toBe('new\r\n');
});
