import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const sourceLines = (count: number, seed = 0): string =>
  Array.from({ length: count }, (_, line) => `export const value${line} = compute(${seed}, ${line});\n`).join(
    '',
  );

/** A workspace of 20,000 source files in 1,000 folders, with room beside it. */
export function largeProject() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'countersign-bench-')));
  const workspace = join(root, 'workspace');
  for (let folder = 0; folder < 1000; folder++) {
    const path = join(workspace, `package${folder % 40}`, `module${folder}`);
    mkdirSync(path, { recursive: true });
    for (let file = 0; file < 20; file++) {
      writeFileSync(
        join(path, `file${file}${file === 7 && folder % 10 === 0 ? '.test' : ''}.ts`),
        sourceLines(30, folder * 20 + file),
      );
    }
  }
  return {
    root,
    workspace,
    dataDir: join(root, 'data'),
    [Symbol.dispose]: () => rmSync(root, { recursive: true, force: true }),
  };
}
