import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../../test/support/fixture.ts';
import { project, treeOf } from '../../../../test/support/rewind-project.ts';

test("the user's own work is named and kept", async () => {
  const { session, run, edit, write, read, checkpoint } = await project({
    after: '1',
    between: '1',
    before: '1',
    own: '1',
    agent: '1',
  });
  const id = await checkpoint();
  await run('echo 2 > between; mkdir made; echo x > made/by-agent; echo x > taken');
  await edit('after', '1', '2');
  write({
    after: 'mine',
    between: 'mine',
    before: 'mine',
    own: 'mine',
    taken: 'mine',
    'made/by-user': 'mine',
  });
  await run('echo 3 | tee -a between before agent');

  const { kept, files } = await session.rewind(id, { files: true });
  expect(kept).toEqual(['after', 'between', 'taken'].map((path) => ({ path, reason: 'changed' })));
  expect(files.map((file) => file.path)).toEqual(['agent', 'before', 'made/by-agent']);
  expect(['after', 'between', 'before', 'own', 'taken', 'made/by-user', 'agent'].map(read)).toEqual([
    'mine',
    'mine3\n',
    'mine',
    'mine',
    'mine',
    'mine',
    '1',
  ]);
});

test('a moved file that cannot go back stays where it is', async () => {
  const { session, run, write, read, checkpoint } = await project({ a: 'only copy' });
  const id = await checkpoint();
  await run('mv a b');
  write({ a: 'mine' });
  await session.rewind(id);
  expect([read('a'), read('b')]).toEqual(['mine', 'only copy']);
});

test('nothing is written through a symlink that has replaced a folder', async () => {
  const { session, root, workspace, run, checkpoint } = await project({ 'd/a': 'a' });
  const id = await checkpoint();
  await run('rm d/a');
  mkdirSync(join(root, 'elsewhere'));
  rmSync(join(workspace, 'd'), { recursive: true });
  symlinkSync('../elsewhere', join(workspace, 'd'));
  expect((await session.rewind(id)).kept).toEqual([{ path: 'd/a', reason: 'changed' }]);
  expect(readdirSync(join(root, 'elsewhere'))).toEqual([]);
});

test('no .git folder is touched, nested or not', async () => {
  const { session, workspace, run, read, checkpoint, answer } = await project({ a: 'a', 'nested/b': 'b' });
  for (const folder of ['.', 'nested'])
    execFileSync('git', ['init', '-q', '--template=', folder], { cwd: workspace });
  const id = await checkpoint();
  await run('echo 2 > a; git add a; cd nested; echo 2 > b; git add b');
  const writing = session.call('write_file', { path: 'nested/.git/note', content: 'x' });
  await answer();
  await writing;
  const repositories = () => ['.git', 'nested/.git'].map((path) => treeOf(join(workspace, path)));
  const before = repositories();
  expect((await session.rewind(id)).kept).toEqual([{ path: 'nested/.git/note', reason: 'repository' }]);
  expect([repositories(), read('a'), read('nested/b')]).toEqual([before, 'a', 'b']);
});

test('says what it does not cover, and deletes nothing that came from there', async () => {
  const { session, workspace, call, run, read, checkpoint } = await project({
    '.gitignore': 'out/\n',
    'out/report': 'mine',
    'out/other': 'mine',
    'node_modules/m': 'm',
    ...Object.fromEntries([...'abcd'].map((name) => [`${name}/__pycache__/m.pyc`, ''])),
    big: '',
  });
  truncateSync(join(workspace, 'big'), 30e6);
  await run('touch warm');
  const id = await checkpoint();
  await run('mv out/report .; rm .gitignore; echo x >> big; echo x > node_modules/m');
  await call('run_command', { command: 'touch out/later', background: true }, 'task');
  expect(await session.rewind(id)).toMatchObject({
    files: [{ path: '.gitignore' }],
    kept: [
      { path: 'big', reason: 'too-large' },
      { path: 'report', reason: 'moved-in' },
    ],
    notCovered: { folders: ['**/__pycache__', 'node_modules', 'out'], calls: [{ id: 'task' }] },
  });
  expect([read('report'), read('out/other')]).toEqual(['mine', 'mine']);
});

test('what the user saves while a command runs is kept, if the command says all that it writes', async () => {
  const { session, workspace, run, write, read, checkpoint } = await project({ a: '1', mine: '1' });
  const id = await checkpoint();
  const running = run('mkdir -p d/e; touch d/e/f; until [ -e go ]; do sleep 0.01; done; sed -i.bak s/1/2/ a');
  await expect.poll(() => existsSync(join(workspace, 'd/e/f'))).toBe(true);
  write({ mine: 'saved', go: '' });
  await running;
  const { kept } = await session.rewind(id);
  expect(kept).toEqual(['go', 'mine'].map((path) => ({ path, reason: 'changed' })));
  expect([readdirSync(workspace), read('a'), read('mine')]).toEqual([['a', 'go', 'mine'], '1', 'saved']);
});

test('an earlier version that the user went back to is their choice', async () => {
  const { session, run, edit, write, read, checkpoint } = await project({ a: '1', b: '1' });
  const id = await checkpoint();
  await edit('a', '1', '2');
  await edit('a', '2', '3');
  await edit('b', '1', '2');
  await run('touch marker');
  await run('rm marker');
  write({ a: '2', b: '1', marker: '' });
  await edit('b', '1', '3');
  const { kept } = await session.rewind(id);
  expect(kept.map(({ path }) => path)).toEqual(['a', 'marker']);
  expect(['a', 'b', 'marker'].map(read)).toEqual(['2', '1', '']);
});

test('a repository that was removed or moved is named, since it cannot be put back', async () => {
  const files = { 'one/.git/HEAD': '', 'one/a': 'a', 'two/.git/HEAD': '', 'three/.git/HEAD': '' };
  const { session, run, read, checkpoint } = await project(files);
  const id = await checkpoint();
  await run(`node -e "fs.rmSync('one', { recursive: true }); fs.renameSync('two/.git', 'two/old')"`);
  const { kept } = await session.rewind(id);
  expect(kept.filter(({ reason }) => reason === 'repository')).toMatchObject([
    { path: 'one/.git' },
    { path: 'two/.git' },
  ]);
  expect([read('one/a'), read('two/old/HEAD')]).toEqual(['a', '']);
});

test('a file that was moved in from another mount is not deleted, and one that it replaced comes back', async () => {
  const downloads = temporaryFolder();
  for (const name of ['paper', 'draft']) writeFileSync(join(downloads, name), name);
  execFileSync('touch', ['-t', '202001010000', join(downloads, 'paper')]);
  const { session, run, read, checkpoint } = await project(
    { a: 'original', b: 'original', 'node_modules/b': 'other' },
    { sandbox: 'auto', writableRoots: [downloads], rules: [{ action: 'allow', path: `${downloads}/**` }] },
  );
  const id = await checkpoint();
  await run(`mv ${downloads}/paper .; mv ${downloads}/draft a; mv node_modules/b b`);
  expect((await session.rewind(id)).kept).toEqual([{ path: 'paper', reason: 'moved-in' }]);
  expect(['paper', 'a', 'b'].map(read)).toEqual(['paper', 'original', 'original']);
});
