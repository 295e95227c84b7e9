import { chmodSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineTool } from '@countersign/runtime';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { project } from '../../../../test/support/rewind-project.ts';
import { runApart } from '../../../../test/support/run-apart.ts';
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
  await run('for i in $(seq 9000); do echo >> a; echo >> b; done; rm last');
  await session.rewind(id);
  expect(tree()).toEqual(start);
});

test('what a cancelled command writes as it dies is rewound', async () => {
  const { session, workspace, checkpoint, tree } = await project({ a: 'a' });
  const [start, id] = [tree(), await checkpoint()];
  const stop = new AbortController();
  const command =
    'leave() { sleep 0.05; echo late >> a; exit; }; trap leave TERM; echo early >> a; touch b; sleep 60 & wait';
  const running = session.call('run_command', { command }, { signal: stop.signal });
  await expect.poll(() => existsSync(join(workspace, 'b'))).toBe(true);
  stop.abort();
  await running;
  await expect.poll(() => tree().a).toContain('late');
  expect([(await session.rewind(id)).kept, tree()]).toEqual([[], start]);
});

test('read-only folders do not stop a user who is not root', async () => {
  const { runtime, workspace, dataDir, run, checkpoint, tree } = await project({ 'd/a': 'a' });
  const [start, id] = [tree(), await checkpoint()];
  await run('echo b > d/a; mkdir -p cache/x; touch cache/x/y; chmod -R a-w d cache');
  await runtime.close();
  const asUser = ['unshare', '--map-user=1000', '--map-group=1000'];
  expect(runApart({ workspace, dataDir }, `await session.rewind('${id}')`, asUser).status).toBe(0);
  expect(tree()).toEqual(start);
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

test.for(stores)(
  'a file too large for one commit comes back from each version, on $name',
  async ({ create }) => {
    const lines = (word: string): string =>
      Array.from({ length: 250_000 }, (_, at) => `${word} ${at}\n`).join('');
    const { store } = await create();
    const { session, call, run, read, checkpoint } = await project(
      { f: lines('a') + lines('b') + lines('c') },
      { store },
    );
    const versions = [];
    for (const change of [
      () => call('edit_file', { path: 'f', old_string: 'b ', new_string: 'other ', replace_all: true }),
      () => run('sed -i s/a/A/ f'),
    ]) {
      versions.push({ id: await checkpoint(), text: read('f') });
      await change();
    }
    for (const { id, text } of versions.toReversed()) {
      await session.rewind(id);
      expect(read('f') === text).toBe(true);
    }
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

  const code = `fs.watch('.', (_, name) => name === 'f130' && die()); await session.rewind('${id}')`;
  expect(runApart({ workspace, dataDir }, code).signal).toBe('SIGKILL');
  expect([tree().f101, tree().f219]).toEqual([start.f101, end.f219]);

  const { session } = await open();
  const [undo] = await session.checkpoints();
  await session.rewind(way === 'undone' ? (undo?.id ?? '') : id);
  expect(tree()).toEqual(way === 'undone' ? end : start);
});
