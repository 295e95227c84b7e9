import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';

const path = '.countersign/memory.md';

test('a note asks with a diff, and is saved as it was shown, even after a restart', async () => {
  const { session, runtime, open, question, read } = await fixture();
  expect((await session.call('memory_view', {})).text).toBe('Memory is empty.');
  const note = ['memory_append', { note: 'Use tabs\n## always' }, { callId: 'note' }] as const;
  session.call(...note).catch(() => {});
  const shown = await question();
  expect(shown?.preview).toMatchObject({ kind: 'diff', files: [{ path, status: 'added' }] });
  await runtime.close();

  const restarted = await open();
  expect((await restarted.answer())?.digest).toBe(shown?.digest);
  expect((await restarted.session.call(...note)).status).toBe('done');
  expect(read(path)).toMatch(/^## Notes\n\n- \d{4}-\d\d-\d\dT[\d:]{8}Z Use tabs\n {2}## always\n$/);
  expect((await restarted.session.call('memory_view', {})).text).toBe(read(path));
});

test('saving asks by any tool, even when edits are allowed', async () => {
  const { session } = await fixture({ rules: [{ action: 'allow', path: '**' }] });
  const verdict = async (tool: string, input: object) => (await session.check(tool, input)).verdict;
  expect(await verdict('write_file', { path: 'other.md', content: 'x' })).toBe('allow');
  expect(await verdict('write_file', { path, content: 'x' })).toBe('ask');
  expect(await verdict('memory_append', { note: 'x' })).toBe('ask');
  expect(await verdict('update_memory', { content: 'x' })).toBe('ask');
});

test('update_memory replaces or adds one section and keeps the rest', async () => {
  const crlf = (text: string): string => text.replaceAll('\n', '\r\n');
  const { session, read } = await fixture({
    files: {
      [path]: crlf('# Memory\n\n## Build\nold\n```sh\n# comment\n```\n### More\nold\n\n## Style\ntabs\n'),
    },
    mode: 'full-access',
  });
  await session.call('update_memory', { section: 'build', content: '## Build\nnpm test $&' });
  await session.call('update_memory', { content: 'Be brief' });
  expect(read(path)).toBe(
    crlf('# Memory\n\n## Build\n\nnpm test $&\n\n## Style\ntabs\n\n## General\n\nBe brief\n'),
  );
});

test('headings and an open code block stay inside the section that brought them', async () => {
  const { session, read } = await fixture({ files: { [path]: '## A\n\n## B\nmine\n' }, mode: 'full-access' });
  await session.call('update_memory', { section: 'A', content: 'one\n# Top\n## B\n```\n# code' });
  expect(read(path)).toBe('## A\n\none\n### Top\n#### B\n```\n# code\n```\n\n## B\nmine\n');
  await session.call('update_memory', { section: 'A', content: 'two' });
  expect(read(path)).toBe('## A\n\ntwo\n\n## B\nmine\n');
});

test.for([
  ['an underlined heading', '## A\nold\n\n', 'B\n---\nmine\n'],
  ['a heading with a tab and closing marks', '## A ##\nold\n\n', '##\tB ##\nmine\n'],
  ['code on one line', '## A\n```make``` builds\n\n', '## B\n```\nmine\n```\n'],
  ['a code block in a list', '## A\n- x\n  ```sh\n# comment\n  ```\n\n', '## B\nmine\n'],
  ['a code block that is never closed', '## A\n```sh\nmake\n\n', '## B\nmine\n'],
])("the user's next section stays, and is found, after %s", async ([, first, next]) => {
  const { session, read } = await fixture({ files: { [path]: first + next }, mode: 'full-access' });
  await session.call('update_memory', { section: 'A', content: 'new' });
  expect(read(path)).toBe(`${first.split('\n')[0]}\n\nnew\n\n${next}`);
  await session.call('update_memory', { section: 'B', content: 'theirs' });
  expect(read(path)).not.toContain('mine');
});

test('notes and memory have limits', async () => {
  const { session } = await fixture({ files: { [path]: 'x'.repeat(63_990) }, mode: 'full-access' });
  expect((await session.call('memory_append', { note: 'x'.repeat(1001) })).error?.message).toContain('1000');
  expect((await session.call('memory_append', { note: 'one more' })).error?.code).toBe('memory-full');
});

test('memory that leads through a symlink is neither read nor written', async () => {
  const { session, workspace, read } = await fixture({
    files: { 'docs/memory.md': 'planted' },
    mode: 'full-access',
  });
  symlinkSync('docs', join(workspace, '.countersign'));
  expect((await session.call('memory_view', {})).error?.code).toBe('unsafe-memory');
  expect((await session.call('memory_append', { note: 'x' })).error?.code).toBe('unsafe-memory');
  expect([read('docs/memory.md'), readdirSync(join(workspace, 'docs'))]).toEqual(['planted', ['memory.md']]);
});
