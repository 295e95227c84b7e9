import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createRuntime, type RuntimeOptions } from '@countersign/runtime';
import { expect, onTestFinished } from 'vitest';

export type Files = Record<string, string | Uint8Array>;

/** A folder that is removed when the test ends. */
export function temporaryFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'countersign-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A real runtime and session on a temporary workspace. The sandbox is off unless the test asks for it. */
export async function fixture({ files = {}, ...options }: Partial<RuntimeOptions> & { files?: Files } = {}) {
  const root = temporaryFolder();
  const workspace = join(root, 'workspace');
  const dataDir = join(root, 'data');
  mkdirSync(workspace);
  writeFiles(workspace, files);

  /** Starts another runtime on the same folders, as after a restart. */
  async function open(more: Partial<RuntimeOptions> = {}) {
    const runtime = await createRuntime({ workspace, dataDir, sandbox: 'off', ...options, ...more });
    onTestFinished(() => runtime.close());
    const session = await runtime.openSession({ id: 'main' });

    /** Waits until at least this many questions are open, and gives the last of them. */
    async function question(count = 1) {
      await expect.poll(async () => (await session.pending()).length).toBeGreaterThanOrEqual(count);
      return (await session.pending())[count - 1];
    }

    /** Answers the oldest question, with a yes unless told otherwise. */
    async function answer(given = {}) {
      const approval = await question();
      await session.answer(approval.id, { digest: approval.digest, decision: 'allow', ...given });
      return approval;
    }
    return { runtime, session, question, answer };
  }

  const read = (path: string) => readFileSync(join(workspace, path), 'utf8');
  const write = (written: Files) => writeFiles(workspace, written);
  return { root, workspace, dataDir, read, write, open, ...(await open()) };
}
