import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** An empty workspace and a place for data, removed when the process ends. */
export function scratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'countersign-bench-')));
  process.once('exit', () => rmSync(root, { recursive: true, force: true }));
  mkdirSync(join(root, 'workspace'));
  return { root, workspace: join(root, 'workspace'), dataDir: join(root, 'data') };
}
