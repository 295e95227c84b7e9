// Type-checks every ts and tsx block of the README and the docs, each as a module of its own.
import { spawnSync } from 'node:child_process';
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { entryPoints, nameInRoot, packageFolders } from './packages.ts';
import { root } from './run.ts';

// Inside the repository, so that the examples find its packages.
mkdirSync(join(root, '.tools'), { recursive: true });
const folder = mkdtempSync(join(root, '.tools', 'examples-'));
let count = 0;
for (const page of globSync(['README.md', '{apps,packages}/*/README.md', 'docs/**/*.md'], { cwd: root })) {
  const text = readFileSync(join(root, page), 'utf8');
  for (const { 1: language, 2: code, index } of text.matchAll(/^```(tsx?)\n(.*?)^```/gms)) {
    // With the page's own line numbers, an error points at the page.
    const padding = '\n'.repeat(text.slice(0, index).split('\n').length);
    writeFileSync(
      join(folder, `${page.replaceAll('/', '-')}.${++count}.${language}`),
      `${padding}${code}\nexport {};\n`,
    );
  }
}
// The root package has only a build, so its names are pointed at the source.
const paths = packageFolders
  .flatMap(entryPoints)
  .map(({ specifier, source }) => [nameInRoot(specifier), [join(root, source)]]);
writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
writeFileSync(
  join(folder, 'tsconfig.json'),
  JSON.stringify({
    extends: join(root, 'tsconfig.json'),
    compilerOptions: { paths: Object.fromEntries(paths) },
    include: ['.', join(root, 'packages/*/src/**/*.d.ts')],
    exclude: [],
  }),
);
const { status } = spawnSync('tsc', [], {
  cwd: folder,
  stdio: 'inherit',
  shell: process.platform === 'win32',
});
rmSync(folder, { recursive: true });
console.log(`${count} examples in the docs ${status === 0 ? 'compile' : 'were checked, with errors'}.`);
process.exitCode = status ?? 1;
