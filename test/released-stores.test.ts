import { chmodSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { fixture } from './support/fixture.ts';
import { probe } from './support/probe.ts';

const folder = join(import.meta.dirname, 'released');

/** Makes a store of a dump, whose workspace moves everywhere but in the audit rows: they are hashed. */
function restore(dump: string, dataDir: string, workspace: string): void {
  mkdirSync(dataDir);
  using database = new DatabaseSync(join(dataDir, 'countersign.db'));
  const moved = (row: string) => row.replaceAll('/tmp/project', workspace);
  database.exec(readFileSync(join(folder, dump), 'utf8').replace(/^INSERT INTO "(?!audit).*/gm, moved));
}

test.for(readdirSync(folder))('the released store %s opens whole', async (dump) => {
  const { tool, runs } = probe();
  const { root, workspace, read, open } = await fixture({ files: { 'a.txt': 'new\n' }, tools: [tool] });
  chmodSync(join(workspace, 'a.txt'), 0o644);
  const dataDir = join(root, 'released');
  restore(dump, dataDir, workspace);
  const { runtime, session, answer } = await open({ dataDir });

  expect(await runtime.audit.verify()).toMatchObject({ intact: true, rows: 4 });
  expect(session.rules()).toMatchObject([{ source: 'workspace', rule: { path: '**', access: 'write' } }]);
  const edit = { path: 'a.txt', old_string: 'old', new_string: 'new' };
  expect((await session.call('edit_file', edit, { callId: 'edit' })).text).toBe('Edited a.txt.');

  await answer();
  expect((await session.call('probe', { n: 1 }, { callId: 'waiting' })).status).toBe('done');
  expect(runs).toEqual([{ n: 1 }]);

  const [checkpoint] = await session.checkpoints();
  await session.rewind(checkpoint.id, { files: true });
  expect(read('a.txt')).toBe('old\n');
});
