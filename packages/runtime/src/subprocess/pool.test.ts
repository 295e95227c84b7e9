import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder, writeFiles } from '../../../../test/support/fixture.ts';
import { SubprocessPool } from './pool.ts';

const { signal } = new AbortController();
const moduleUrl = (name: string) => JSON.stringify(new URL(name, import.meta.url));

function pooled() {
  const folder = temporaryFolder();
  writeFiles(folder, {
    'child.mjs': `import { writeFileSync } from 'node:fs';
      import { serve } from ${moduleUrl('./serve.ts')};
      serve('broken', (job) => {
        if (job === 'throw') throw new Error('No good');
        if (job === 'exit') process.exit(1);
        if (job === 'spin') for (writeFileSync(import.meta.dirname + '/pid', String(process.pid)); ; );
        if (job === 'grow') for (const kept = []; ; ) if (kept.length < 20) kept.push(Buffer.alloc(2 ** 26, 1));
        return process.pid;
      });`,
  });
  const beside = join(folder, 'parent.mjs');
  const pool = new SubprocessPool<string, number>(beside, 'child');
  onTestFinished(() => pool.close());
  async function spinning() {
    const read = () =>
      existsSync(join(folder, 'pid')) ? Number(readFileSync(join(folder, 'pid'), 'utf8')) : 0;
    await expect.poll(read).toBeGreaterThan(0);
    return read();
  }
  const host = (job: string) =>
    spawn(process.execPath, [
      '--input-type=module',
      '--eval',
      `import { SubprocessPool } from ${moduleUrl('./pool.ts')};
       await new SubprocessPool(${JSON.stringify(beside)}, 'child').run('${job}', new AbortController().signal);`,
    ]);
  return { pool, spinning, host };
}

/** A killed orphan stays listed, with an empty command line, until something reaps it. */
const alive = (pid: number) => existsSync(`/proc/${pid}`) && readFileSync(`/proc/${pid}/cmdline`).length > 0;

test('a process is reused after a job, also a failed one, and replaced when it dies', async () => {
  const { pool } = pooled();
  const pid = await pool.run('pid', signal);
  await expect(pool.run('throw', signal)).rejects.toMatchObject({ code: 'broken', message: 'No good' });
  expect(await pool.run('pid', signal)).toBe(pid);
  await expect(pool.run('exit', signal)).rejects.toMatchObject({ code: 'process-failed' });
  expect(await pool.run('pid', signal)).not.toBe(pid);
});

test('a cancelled job, or one that takes too much memory, ends its process', async () => {
  const { pool, spinning } = pooled();
  const controller = new AbortController();
  const job = pool.run('spin', controller.signal);
  const pid = await spinning();
  controller.abort(new Error('Called off'));
  await expect(job).rejects.toThrow('Called off');
  await expect.poll(() => alive(pid)).toBe(false);
  await expect(pool.run('grow', signal)).rejects.toMatchObject({ code: 'out-of-memory' });
});

test('an idle process does not keep its host alive, and a busy one does not outlive it', async () => {
  const { host, spinning } = pooled();
  expect(await once(host('pid'), 'exit')).toEqual([0, null]);
  const busy = host('spin');
  const pid = await spinning();
  busy.kill('SIGKILL');
  await expect.poll(() => alive(pid)).toBe(false);
});
