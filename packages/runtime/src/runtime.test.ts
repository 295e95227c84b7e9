import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { fixture, temporaryFolder } from '../../../test/support/fixture.ts';
import { createRuntime } from './index.ts';

/** Runs a script that has a `runtime`, and gives what it printed once it has exited by itself. */
async function script(body: string, options = {}): Promise<string> {
  const all = { workspace: temporaryFolder(), dataDir: temporaryFolder(), ...options };
  const source = `import { createRuntime } from '@countersign/runtime';
    const runtime = await createRuntime(${JSON.stringify(all)});
    const write = (session, options) => session.call('write_file', { path: 'a', content: '' }, options);
    ${body}`;
  const flags = ['--conditions=countersign-source', '--expose-gc', '--input-type=module'];
  return (await promisify(execFile)(process.execPath, [...flags, '-e', source])).stdout.trim();
}

it('keeps a script alive while it awaits a call, and no longer', async () => {
  const body = 'console.log((await write(await runtime.openSession())).status)';
  expect(await script(body, { expireAfterMs: 50 })).toBe('expired');
});

it('lets a script exit after close, with a question still open', async () => {
  const body = `const session = await runtime.openSession();
    const result = write(session);
    while ((await session.pending()).length === 0);
    await runtime.close();
    console.log((await result).status, await session.pending().catch((error) => error.code))`;
  expect(await script(body)).toBe('waiting closed');
});

it('lets go of idle sessions, but not of one with a caller or a listener', async () => {
  const body = `const open = (id) => runtime.openSession({ id });
    const idle = new WeakRef(await open('idle'));
    await idle.deref().grant([{ action: 'deny', tool: 'read_file' }], 'session');
    const result = write(await open('asking'));
    const heard = Promise.withResolvers();
    (await open('heard')).subscribe(heard.resolve);
    await Promise.all(Array.from({ length: 1100 }, () => runtime.openSession()));
    await new Promise(setImmediate);
    gc();
    const gone = idle.deref() === undefined;
    await (await open('asking')).stop();
    await (await open('heard')).setState('title', 'Heard');
    console.log(gone, (await open('idle')).rules().length, (await result).status, (await heard.promise).value)`;
  expect(await script(body)).toBe('true 1 cancelled Heard');
});

it("does not take another project's session for its own", async () => {
  const { root, dataDir, workspace: first } = await fixture();
  const workspace = join(root, 'second');
  mkdirSync(workspace);
  const runtime = await createRuntime({ workspace, dataDir });
  await expect(runtime.openSession({ id: 'main' })).rejects.toThrow(`belongs to the workspace ${first}`);
  expect(await runtime.listSessions()).toEqual([]);
  expect((await runtime.openSession({ id: 'main', workspace: first })).workspace).toBe(first);
  await runtime.close();
});

it("goes on serving while another process holds SQLite's lock", async () => {
  const { session, dataDir } = await fixture();
  using other = new DatabaseSync(join(dataDir, 'countersign.db'), { timeout: 10_000 });
  other.exec('BEGIN IMMEDIATE');
  const saved = session.setState('title', 'Late');
  for (let turn = 0; turn < 5; turn++) await new Promise(setImmediate);
  expect(await session.pending()).toEqual([]);
  other.exec('COMMIT');
  await saved;
});

it('finds audit rows however far back they lie', async () => {
  const { runtime, session } = await fixture();
  const rules = (from: number) =>
    Array.from({ length: 6000 }, (_, n) => ({ action: 'deny', tool: `t${from + n}` }));
  await session.setMode('plan');
  await session.grant(rules(0), 'session');
  await session.grant(rules(6000), 'always');
  await session.setMode('default');
  expect((await session.audit({ kind: 'mode' })).rows.map((row) => row.seq)).toEqual([12_002, 1]);
  for (const before of [10_001, 10_002, 10_003])
    expect((await runtime.audit.list({ kind: 'mode', before })).rows).toMatchObject([{ seq: 1 }]);
});
