import {
  chmodSync,
  chownSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Files, temporaryFolder, writeFiles } from '../../../../test/support/fixture.ts';
import { project } from '../../../../test/support/rewind-project.ts';
import { runApart } from '../../../../test/support/run-apart.ts';
import { sha256 } from '../sha256.ts';
import { type FileChange, fileState } from './file-change.ts';
import { readFileState } from './read-state.ts';
import { temporaryBeside } from './staging.ts';
import { reconcileChanges, writeChanges } from './writer.ts';

function folderWith(files: Files) {
  const root = temporaryFolder();
  writeFiles(root, files);
  const at = (name: string): string => join(root, name);
  async function change(name: string, text: string | null, mode?: number): Promise<FileChange> {
    const before = await readFileState(at(name)).catch(() => null);
    return {
      path: at(name),
      realPath: at(name),
      before,
      after: text === null ? null : fileState(Buffer.from(text), mode),
    };
  }
  const contents = (): Record<string, string> =>
    Object.fromEntries(
      readdirSync(root, { recursive: true, encoding: 'utf8' })
        .filter((name) => lstatSync(at(name)).isFile())
        .map((name) => [name, readFileSync(at(name), 'utf8')]),
    );
  return { root, at, change, contents };
}

test('keeps the mode and owner, also through a rename', async () => {
  const { at, change, contents } = folderWith({ a: '1', b: '2' });
  const owner =
    process.getuid?.() === 0
      ? { uid: 1234, gid: 4321 }
      : { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };
  for (const name of ['a', 'b']) {
    chownSync(at(name), owner.uid, owner.gid);
    chmodSync(at(name), 0o2750);
  }
  const source = await change('b', 'two');
  await writeChanges([
    await change('a', 'one'),
    { ...source, from: source, path: at('d/c'), realPath: at('d/c') },
  ]);
  expect(contents()).toEqual({ a: 'one', 'd/c': 'two' });
  for (const name of ['a', 'd/c']) expect(lstatSync(at(name))).toMatchObject({ ...owner, mode: 0o102750 });
});

test('a file, a folder and a symlink can take the place of each other', async () => {
  const { at, change, contents } = folderWith({
    file: '1',
    'folder/deep/x': '2',
    plain: '3',
    'other/kept': '4',
  });
  symlinkSync('other', at('link'));
  await writeChanges([
    await change('file/y', 'y'),
    await change('file', null),
    await change('folder', 'now a file'),
    await change('folder/deep/x', null),
    await change('plain', 'folder', 0o120777),
    await change('link', null),
    { ...(await change('link/kept', 'new')), before: null },
  ]);
  expect(contents()).toEqual({ 'file/y': 'y', folder: 'now a file', 'link/kept': 'new', 'other/kept': '4' });
  expect(readlinkSync(at('plain'))).toBe('folder');
});

test.for(['changed', 'created', 'redirected'])('a plan is stale when a file was %s', async (what) => {
  const { at, change, contents } = folderWith({ a: '1', 'd/b': '2', 'other/b': '2' });
  const changes = [await change('a', 'one'), await change('d/b', 'two'), await change('c', 'three')];
  if (what === 'redirected') {
    renameSync(at('d'), at('moved'));
    symlinkSync('other', at('d'));
  } else writeFileSync(at(what === 'changed' ? 'd/b' : 'c'), '9');
  const before = contents();
  await expect(writeChanges(changes)).rejects.toMatchObject({ code: 'stale-plan' });
  expect(contents()).toEqual(before);
});

test('a failure at the last file puts back the others', async () => {
  const files = { a: '1', b: '2', 'full/x': '3' };
  const { root, change, contents } = folderWith(files);
  const changes = [
    await change('a', 'one'),
    await change('b', null),
    await change('new/c', 'c'),
    await change('full', 'file'),
  ];
  await expect(writeChanges(changes)).rejects.toMatchObject({ code: 'not-a-file' });
  expect(contents()).toEqual(files);
  expect(readdirSync(root)).toEqual(['a', 'b', 'full']);
});

test('on a full disk, no file of a patch changes and nothing is left behind', () => {
  const [workspace, dataDir] = [temporaryFolder(), temporaryFolder()];
  const onSmallDisk = [
    'unshare',
    '-rm',
    'sh',
    '-c',
    'mount -t tmpfs -o size=64k none "$0" && exec "$@"',
    workspace,
  ];
  const patch = `--- a/a\n+++ b/a\n@@\n-old\n+new\n--- /dev/null\n+++ b/d/b\n@@\n+${'x'.repeat(70_000)}\n`;
  const code = `
    fs.writeFileSync('a', 'old');
    const { error } = await session.call('apply_patch', ${JSON.stringify({ patch })});
    console.log(error.code, fs.readdirSync('.').join(), fs.readFileSync('a', 'utf8'))`;
  expect(runApart({ workspace, dataDir }, code, onSmallDisk).stdout).toBe('disk-full a old\n');
});

test('a patch that is killed half way is finished at the next start, and can be undone', async () => {
  const names = Array.from({ length: 60 }, (_, index) => `f${100 + index}`);
  const made = await project(Object.fromEntries(names.map((name) => [name, 'old\n'])));
  const start = made.tree();
  await made.runtime.close();
  const input = { patch: names.map((name) => `--- a/${name}\n+++ b/${name}\n@@\n-old\n+new\n`).join('') };
  const code = `
    fs.watch('.', (_, name) => name === 'f110' && die());
    await session.call('apply_patch', ${JSON.stringify(input)}, { callId: 'patch' })`;
  expect(runApart(made, code).signal).toBe('SIGKILL');
  expect([made.read('f100'), made.read('f159')]).toEqual(['new\n', 'old\n']);

  const { session } = await made.open();
  expect((await session.call('apply_patch', input, { callId: 'patch' })).status).toBe('done');
  expect(readdirSync(made.workspace).map(made.read)).toEqual(names.map(() => 'new\n'));
  await session.undo('patch');
  expect(made.tree()).toEqual(start);
});

test('after a crash, hashes tell what landed, and a half-done write is finished', async () => {
  const { at, contents } = folderWith({ a: '1', b: '2', c: '3' });
  const changes = [
    { realPath: at('a'), before: sha256('1'), after: sha256('one') },
    { realPath: at('b'), before: sha256('2'), after: sha256('two') },
    { realPath: at('c'), before: sha256('3'), after: null },
  ];
  const stageB = (): void => writeFileSync(temporaryBeside(at('b'), new Set()), 'two');
  stageB();
  expect(await reconcileChanges(changes)).toBe(false);
  expect(contents()).toEqual({ a: '1', b: '2', c: '3' });

  writeFileSync(at('a'), 'one');
  expect(await reconcileChanges(changes)).toBeUndefined();
  stageB();
  expect(await reconcileChanges(changes)).toBe(true);
  expect(contents()).toEqual({ a: 'one', b: 'two' });

  writeFileSync(at('a'), 'by hand');
  expect(await reconcileChanges(changes)).toBeUndefined();
});
