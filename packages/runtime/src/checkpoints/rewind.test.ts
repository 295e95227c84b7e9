import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { defineTool } from '@countersign/runtime';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { project, treeOf } from '../../../../test/support/rewind-project.ts';
import { eachStore } from '../../../../test/support/stores.ts';

const stores = eachStore();

test('a command in the default sandbox is rewound', async () => {
  const { session, run, checkpoint, tree } = await project({ a: 'a', 'd/b': 'b' }, { sandbox: 'auto' });
  const [start, id] = [tree(), await checkpoint()];
  await run('echo t > t; sed -i s/a/b/ a; rm -r d');
  expect((await session.rewind(id)).files).toHaveLength(3);
  expect(tree()).toEqual(start);
});

test('what file tools did comes back byte for byte, after a restart, and the rewind can be undone', async () => {
  const { runtime, open, call, edit, checkpoint, tree } = await project({
    a: Buffer.from('größe\r\n', 'latin1'),
    b: 'b\n',
    c: 'c\n',
    d: 'd\n',
  });
  const [start, id] = [tree(), await checkpoint()];
  await edit('a', 'größe', 'one');
  await edit('a', 'one', 'two');
  await call('write_file', { path: 'new/deep/e', content: 'e' });
  await call('apply_patch', {
    patch: '*** Begin Patch\n*** Delete File: b\n*** Update File: c\n*** Move to: moved/c\n*** End Patch',
  });
  await call('apply_patch', { patch: 'diff --git a/d b/d\nold mode 100644\nnew mode 100755\n' });
  const end = tree();
  await runtime.close();

  const { session } = await open();
  const preview = await session.previewRewind(id);
  expect(preview.files.map(({ status, path }) => `${status} ${path}`)).toEqual([
    'modified a',
    'added b',
    'added c',
    'modified d',
    'deleted moved/c',
    'deleted new/deep/e',
  ]);
  expect(tree()).toEqual(end);
  const { undoId } = await session.rewind(id, { files: true, digest: preview.digest });
  expect(tree()).toEqual(start);
  await session.rewind(undoId, { files: true });
  expect(tree()).toEqual(end);
  await session.rewind(id, { files: true });
  expect(tree()).toEqual(start);
});

test('so does what commands did', async () => {
  const files = {
    a: 'a',
    bin: Buffer.from([0, 255]),
    'src/x/y': 'y',
    'was-folder/z': 'z',
    'was-file': 'f',
    mode: 'm',
    '.env': 'k',
    '.gitignore': '.env',
  };
  const { session, workspace, run, checkpoint, tree } = await project(files);
  mkdirSync(join(workspace, 'empty'), 0o700);
  symlinkSync('a', join(workspace, 'link'));
  const [start, id] = [tree(), await checkpoint()];
  await run(
    'printf b > a; rm bin .e"$(echo nv)"; mv src lib; chmod 500 mode; rmdir empty; ln -sfn lib link; mkdir -p n/n; echo n > n/n/n',
  );
  await run(
    'rm -r was-folder was-file; ln -s lib was-folder; mkdir was-file; echo i > was-file/i; echo more >> lib/x/y; ln a twin; echo c >> twin; rm twin; chmod 444 a',
  );
  const end = tree();
  const { undoId, kept } = await session.rewind(id, { files: true });
  expect([tree(), kept]).toEqual([start, []]);
  await session.rewind(undoId, { files: true });
  expect(tree()).toEqual(end);
});

test('any series of commands can be rewound to any checkpoint, in any order', async () => {
  const path = fc.constantFrom('a', 'b', 'a/a', 'a/b', 'b/a', 'a/a/a');
  const verb = fc.constantFrom(
    'echo $RANDOM >> X',
    'rm -r X',
    'mkdir -p X',
    'mv X Y',
    'cp -r X Y',
    'chmod 700 X',
    'ln -s nowhere/x X',
  );
  const command = fc.tuple(verb, path, path).map(([text, x, y]) => text.replace('X', x).replace('Y', y));
  const script = fc.array(command, { minLength: 2, maxLength: 6 }).map((lines) => lines.join('\n'));
  const { session, run, checkpoint, tree } = await project({ 'a/b': 'b' });
  await fc.assert(
    fc.asyncProperty(
      fc.tuple(script, script, script),
      fc.shuffledSubarray([0, 1, 2], { minLength: 2 }),
      async (scripts, order) => {
        const marks = [];
        for (const text of scripts) {
          marks.push({ id: await checkpoint(), tree: tree() });
          await run(text);
        }
        for (const { id, tree: expected } of order.flatMap((index) => marks[index] ?? [])) {
          expect((await session.rewind(id)).kept).toEqual([]);
          expect(tree()).toEqual(expected);
        }
      },
    ),
    { seed: 1, numRuns: 12, endOnFailure: true },
  );
});

test('a burst of changes that overflows the watch is still seen whole', async () => {
  const { session, run, checkpoint, tree } = await project({ a: 'a', last: 'kept' });
  const [start, id] = [tree(), await checkpoint()];
  await run('for i in $(seq 9000); do echo > a; echo > b; done; rm last');
  await session.rewind(id);
  expect(tree()).toEqual(start);
});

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
    notCovered: { folders: ['node_modules', 'out'], calls: [{ id: 'task' }] },
  });
  expect([read('report'), read('out/other')]).toEqual(['mine', 'mine']);
});

test('a preview that is out of date is refused, and chosen files are kept', async () => {
  const { session, edit, read, checkpoint } = await project({ a: '1', b: '1' });
  const id = await checkpoint();
  await edit('a', '1', '2');
  const { digest } = await session.previewRewind(id);
  await edit('b', '1', '2');
  await expect(session.rewind(id, { digest })).rejects.toMatchObject({ code: 'stale-preview' });
  await session.rewind(id, { keep: ['b'], digest: (await session.previewRewind(id)).digest });
  expect([read('a'), read('b')]).toEqual(['1', '2']);
});

test('writes that raced or failed do not break the chain', async () => {
  const { session, workspace, edit, read, checkpoint } = await project({ f: 'a b c d', locked: 'x' });
  chmodSync(join(workspace, 'locked'), 0o444);
  const id = await checkpoint();
  await Promise.all([...'abcd'].map((word) => edit('f', word, word.toUpperCase())));
  await session.call('edit_file', { path: 'locked', old_string: 'x', new_string: 'y' }, { callId: 'failed' });
  expect((await session.getCall('failed'))?.undo).toBeUndefined();
  expect([(await session.rewind(id)).kept, read('f')]).toEqual([[], 'a b c d']);
});

test("another session's edit during a command is not taken for the command's", async () => {
  const { runtime, session, workspace, run, read, checkpoint } = await project({});
  const other = await runtime.openSession({ id: 'other' });
  const id = await checkpoint();
  const running = run('touch started; until [ -e theirs/f ]; do sleep 0.01; done');
  await expect.poll(() => existsSync(join(workspace, 'started'))).toBe(true);
  await other.call('write_file', { path: 'theirs/f', content: 'x' });
  await running;
  expect((await session.rewind(id)).files).toMatchObject([{ path: 'started' }]);
  expect(read('theirs/f')).toBe('x');
  await expect(other.rewind(id)).rejects.toMatchObject({ code: 'not-found' });
});

test("a host's tool that writes by itself gets rewind too", async () => {
  const stamp = defineTool({
    name: 'stamp',
    description: 'Stamp a file',
    input: z.object({}),
    sideEffect: 'write',
    execute({ workspace }) {
      writeFileSync(join(workspace, 'a'), 'stamped');
      return 'Stamped.';
    },
  });
  const { session, call, read } = await project({ a: 'a' }, { tools: [stamp] });
  await call('stamp', {}, 'stamp');
  await session.undo('stamp');
  expect(read('a')).toBe('a');
});

test.for(stores)(
  'the oldest checkpoints make way when the quota is used up, on $name',
  async ({ create }) => {
    const { store } = await create();
    const { session, call, checkpoint, read } = await project({}, { checkpointBytes: 50_000, store });
    const ids = [];
    for (let round = 0; round < 12; round++) {
      ids.push(await checkpoint());
      await call('write_file', { path: 'f', content: `${round}`.padEnd(10_000, `${round}`) });
    }
    await expect.poll(async () => (await session.checkpoints()).length).toBeLessThan(7);
    await expect(session.rewind(ids[0] ?? '')).rejects.toThrow(/quota/);
    expect((await session.previewRewind(ids[11] ?? '')).conversation).toEqual({ messages: 0, calls: 1 });
    await session.rewind(ids[11] ?? '', { files: true, conversation: true });
    expect(read('f')).toMatch(/^1010/);
  },
);

test.for(['repeated', 'undone'])('a rewind that is killed half way can be %s', async (way) => {
  const files = Object.fromEntries(
    Array.from({ length: 120 }, (_, index) => [`f${100 + index}`, `${index}`]),
  );
  const { runtime, open, workspace, dataDir, run, checkpoint, tree } = await project(files);
  const [start, id] = [tree(), await checkpoint()];
  await run('for f in f*; do echo changed >> $f; done; rm f100; echo new > g');
  const end = tree();
  await runtime.close();

  const script = `
      const { createRuntime } = await import('@countersign/runtime');
      const [workspace, dataDir, id] = process.argv.slice(1);
      const session = await (await createRuntime({ workspace, dataDir, sandbox: 'off' })).openSession({ id: 'main' });
      (await import('node:fs')).watch(workspace, (_, name) => name === 'f130' && process.kill(process.pid, 'SIGKILL'));
      await session.rewind(id);`;
  const node = [
    '--conditions=countersign-source',
    '--input-type=module',
    '-e',
    script,
    workspace,
    dataDir,
    id,
  ];
  expect(spawnSync(process.execPath, node, { cwd: import.meta.dirname, timeout: 50_000 }).signal).toBe(
    'SIGKILL',
  );
  expect([tree().f101, tree().f219]).toEqual([start.f101, end.f219]);

  const { session } = await open();
  const [undo] = await session.checkpoints();
  await session.rewind(way === 'undone' ? (undo?.id ?? '') : id);
  expect(tree()).toEqual(way === 'undone' ? end : start);
});
