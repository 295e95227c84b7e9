import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { createRuntime } from '@countersign/runtime';
import { largeProject } from './large-project.ts';
import { type Benchmark, race } from './measure.ts';

const benchmark: Benchmark = async () => {
  using project = largeProject();
  const { root, workspace, dataDir } = project;
  const path = 'package0/module0/file0.ts';
  writeFileSync(join(workspace, path), 'round 0;\n');
  const env = { ...process.env, GIT_DIR: join(root, 'shadow'), GIT_WORK_TREE: workspace };
  const git = (...args: string[]) => execFileSync('git', args, { cwd: workspace, env });
  const shadow = () => [git('add', '-A'), git('write-tree')];
  git('init', '-q');
  git('config', 'feature.manyFiles', 'true');
  // Git reads again every file that is as new as its index.
  await delay(1100);
  const firstShadow = await timed(shadow);

  const runtime = await createRuntime({ workspace, dataDir, mode: 'full-access', sandbox: 'off' });
  const session = await runtime.openSession({ id: 'main' });
  const call = async (tool: string, input: unknown) => {
    const result = await session.call(tool, input);
    assert.equal(result.status, 'done', result.text);
    return result;
  };
  const first = await timed(() => call('run_command', { command: 'touch first' }));
  const checkpoint = () => call('create_checkpoint', { label: 'bench' });
  const { id } = (await checkpoint()).data;

  let round = 0;
  const edit = () =>
    call('edit_file', { path, old_string: `round ${round};`, new_string: `round ${++round};` });
  const [editing, afterEdit, gitAfterEdit] = await race(25, edit, checkpoint, shadow);
  // A command's changes are found and stored while its call runs, so the whole call counts on our side.
  const [afterCommand, gitAfterCommand] = await race(
    25,
    async () => [await call('run_command', { command: `echo ${++round} >> ${path}` }), await checkpoint()],
    shadow,
  );
  await session.rewind(id, { files: true });
  assert.equal(readFileSync(join(workspace, path), 'utf8'), 'round 0;\n');
  await runtime.close();

  const peer = (value: number) => ({ name: 'git add -A and write-tree', value });
  return [
    {
      work: 'A checkpoint after one edit, in 20,000 files',
      ours: afterEdit,
      unit: 'ms',
      peer: peer(gitAfterEdit),
      target: { faster: 10 },
    },
    {
      work: 'The same with the edit, which records its own change',
      ours: editing + afterEdit,
      unit: 'ms',
      peer: peer(gitAfterEdit),
    },
    {
      work: 'One command and a checkpoint, in 20,000 files',
      ours: afterCommand,
      unit: 'ms',
      peer: peer(gitAfterCommand),
      target: { faster: 2 },
    },
    {
      work: 'The first command of a process, which copies 20,000 files',
      ours: first,
      unit: 'ms',
      peer: peer(firstShadow),
    },
  ];
};

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export default benchmark;
