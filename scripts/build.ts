import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFolders } from './packages.ts';
import { assembleRootPackage } from './root-package.ts';
import { root, run } from './run.ts';
import { whenStale } from './stamp.ts';

const inputs = [
  'package-lock.json',
  'tsconfig.base.json',
  'scripts/*',
  ...packageFolders.map((folder) => `${folder}/**`),
];
const outputs = ['dist', ...packageFolders.map((folder) => `${folder}/dist`)];

async function bundleStyles(): Promise<void> {
  const { bundle } = await import('lightningcss');
  const { code } = bundle({ filename: join(root, 'packages/react/src/styles.css'), minify: true });
  writeFileSync(join(root, 'packages/react/dist/styles.css'), code);
}

/** tsc keeps one output file for each source file, and with it "use client" and the workers' entry points. */
export function build(): Promise<void> {
  return whenStale('build', inputs, outputs, async () => {
    console.error('Building Countersign');
    for (const output of outputs) rmSync(join(root, output), { recursive: true, force: true });
    for (const folder of packageFolders) await run('tsc', ['--project', `${folder}/tsconfig.build.json`]);
    await bundleStyles();
    await run('vite', ['build', '--logLevel', 'warn'], { cwd: join(root, 'apps/demo') });
    assembleRootPackage();
  });
}
