import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';
import { runApart } from '../../../../../test/support/run-apart.ts';

const folder = '.countersign/artifacts';

async function studio(options = {}) {
  const made = await fixture(options);
  return {
    ...made,
    create: (input: object) =>
      made.session.call('artifact_create', { kind: 'html', content: '<p>1', ...input }),
    update: (id: string, content: string) => made.session.call('artifact_update', { id, content }),
  };
}

test('versions are files, and nothing asks, even in plan mode', async () => {
  const { create, update, read, session } = await studio({ mode: 'plan' });
  expect((await create({ title: 'Café / Menu' })).data).toEqual({
    ...{ id: 'cafe-menu', title: 'Café / Menu', kind: 'html', version: 1 },
    path: `${folder}/cafe-menu/v1.html`,
  });
  await update('cafe-menu', '<p>2\r\n');
  expect([1, 2].map((n) => read(`${folder}/cafe-menu/v${n}.html`))).toEqual(['<p>1', '<p>2\r\n']);
  expect((await session.call('artifact_list', {})).text).toBe(
    `cafe-menu (html) "Café / Menu": ${folder}/cafe-menu/v2.html`,
  );
});

test('parallel updates, also from two runtimes, lose no version', async () => {
  const { create, session, open, read, workspace, root } = await studio();
  const other = await open({ dataDir: join(root, 'other-data') });
  await create({ id: 'page' });
  const results = await Promise.all(
    Array.from({ length: 12 }, (_, n) =>
      (n % 2 ? session : other.session).call('artifact_update', { id: 'page', content: `<p>edit ${n}` }),
    ),
  );
  for (const [n, { data }] of results.entries())
    expect(read((data as { path: string }).path)).toBe(`<p>edit ${n}`);
  expect(readdirSync(join(workspace, folder, 'page'))).toHaveLength(14);
});

test('creating never replaces: a chosen id is refused, and a derived one gets a number', async () => {
  const { create, update } = await studio();
  const twins = await Promise.all([create({ title: 'Page' }), create({ title: 'Page' })]);
  expect(twins.map(({ data }) => (data as { id: string }).id).sort()).toEqual(['page', 'page-2']);
  expect((await create({ id: 'page' })).error?.code).toBe('already-exists');
  expect((await update('missing', '<p>')).error?.code).toBe('not-found');
});

test('an id cannot leave its folder, by its spelling or through a symlink', async () => {
  const { create, update, workspace, root } = await studio();
  for (const id of ['..', '../x', 'a/b', 'a\\b', '/tmp/x', '.hidden', '']) {
    expect((await create({ id })).status, id).toBe('failed');
    expect((await update(id, '<p>')).status, id).toBe('failed');
  }
  const outside = join(root, 'outside');
  mkdirSync(outside);
  for (const planted of ['.countersign', folder, `${folder}/page`]) {
    rmSync(join(workspace, '.countersign'), { recursive: true, force: true });
    mkdirSync(join(workspace, planted, '..'), { recursive: true });
    symlinkSync(outside, join(workspace, planted));
    expect((await create({ id: 'page' })).error?.code, planted).toBe('bad-path');
  }
  await create({ id: 'real' });
  symlinkSync(join(outside, 'target'), join(workspace, folder, 'real/v2.html'));
  expect((await update('real', '<p>next')).data).toMatchObject({ version: 3 });
  expect(readdirSync(outside)).toEqual([]);
});

test("a path rule holds, and another user's sessions neither list nor update an artifact", async () => {
  const { create, update, session, runtime } = await studio();
  await create({ id: 'mine' });
  const theirs = await runtime.openSession({ id: 'theirs', owner: 'someone-else' });
  expect((await theirs.call('artifact_list', {})).data).toEqual({ artifacts: [] });
  expect((await theirs.call('artifact_update', { id: 'mine', content: '<p>' })).error?.code).toBe(
    'not-found',
  );

  await session.grant([{ action: 'deny', path: '**/*.html', access: 'write' }], 'session');
  for (const { text } of [await create({}), await update('mine', '<p>')])
    expect(text).toContain('A rule denies');

  await session.grant([{ action: 'deny', path: `${folder}/mine/**` }], 'session');
  expect((await update('mine', '<p>')).status).toBe('denied');
  expect((await session.call('artifact_list', {})).text).toBe('[Rules leave out 1 more.]');
});

test('rewinding files keeps every version', async () => {
  const { create, session, read } = await studio();
  const { id } = (await session.call('create_checkpoint', { label: 'Before' })).data as { id: string };
  await create({ id: 'page' });
  await session.rewind(id, { files: true });
  expect(read(`${folder}/page/v1.html`)).toBe('<p>1');
});

test('content that was encoded as a whole is decoded once, and other entities are left alone', async () => {
  const { create, read } = await studio();
  const cases = [
    ['html', '&lt;p title=&quot;a&quot;&gt;1 &amp;lt; 2&lt;/p&gt;', '<p title="a">1 &lt; 2</p>'],
    ['svg', '&#60;svg&#62;&#60;/svg&#62;', '<svg></svg>'],
    ['tsx', 'export default () =&gt; &lt;b&gt;it&#39;s&lt;/b&gt;', "export default () => <b>it's</b>"],
    ['mermaid', 'graph TD\n A --&gt; B', 'graph TD\n A --> B'],
    ['html', '<pre>&lt;b&gt; &amp; &nbsp;</pre>'],
    ['html', 'Write &lt;b&gt; for bold'],
    ['jsx', 'export default () => <code>&lt;b&gt;</code>'],
    ['jsx', "export default function () { return '&lt;b&gt;' }"],
    ['mermaid', 'graph TD\n A["a --&gt; b"] --- B'],
  ];
  for (const [kind, content, saved = content] of cases) {
    const { data, text } = await create({ kind, content });
    expect(data ? read((data as { path: string }).path) : text).toBe(saved);
  }
});

test('a compile error goes back with its line, and nothing is saved', async () => {
  const { create, workspace } = await studio({ files: { 'secret.js': 'export default 1' } });
  const cases = [
    ['tsx', 'export default function A() {\n  const n: = 1;\n}', /^Line 2: .*\n {2}const n: = 1;$/],
    ['jsx', 'export default () => (\n  <div>\n  </span>\n)', /^Line 3: .*closing tag/],
    ['jsx', 'export default () => null;\nawait 1;', /^Line 2: .*await/],
    ['jsx', '\nimport x from "recharts";', /^Line 2: "recharts" cannot be imported. These can: react, /],
    ['jsx', `export { default } from "${workspace}/secret.js"`, /^Line 1: .* cannot be imported/],
    ['jsx', 'function App() { return <p /> }', /export default/],
    ['mermaid', 'graph TD\n  A --> B\n  B -->> [', /^Line 3: /],
    ['jsx', '```jsx\nexport default () => null;\n```', /code fence/],
    ['svg', '<p>no drawing</p>', /no <svg>/],
    ['tsx', `export default ${'('.repeat(50_000)}`, /stack/],
  ] as const;
  for (const [kind, content, message] of cases) {
    expect((await create({ kind, content })).error).toMatchObject({
      code: 'compile-error',
      message: expect.stringMatching(message),
    });
  }
  expect((await create({ content: 'é'.repeat(500_001) })).error?.message).toContain('at most 1000000 bytes');
  expect(readdirSync(workspace)).toEqual(['secret.js']);
});

test.for([
  [
    'artifact_create',
    { kind: 'html', title: 'A', content: '<p>2' },
    folder,
    'a-2',
    { id: 'a-2', version: 1 },
  ],
  ['artifact_update', { id: 'a', content: '<p>2' }, `${folder}/a`, 'v2.html', { id: 'a', version: 2 }],
] as const)(
  '%s that is killed before its receipt is not saved twice',
  async ([tool, input, watched, name, saved]) => {
    const made = await studio();
    await made.create({ title: 'A' });
    await made.runtime.close();
    const code = `
    fs.watch('${watched}', (_, name) => name === '${name}' && die());
    await session.call('${tool}', ${JSON.stringify(input)}, { callId: 'save' })`;
    expect(runApart(made, code).signal).toBe('SIGKILL');
    const { session } = await made.open();
    expect(await session.call(tool, input, { callId: 'save' })).toMatchObject({
      status: 'done',
      data: saved,
    });
  },
);
