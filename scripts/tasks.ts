// What each npm script does. It starts before anything is installed, so it imports only Node's own modules.
import { delimiter, join } from 'node:path';
import { build } from './build.ts';
import { installPrograms, installSandbox } from './programs.ts';
import { writeRootManifest } from './root-package.ts';
import { root, run } from './run.ts';
import { whenStale } from './stamp.ts';

const ownPrograms = ['.tools/bin', 'node_modules/.bin'].map((folder) => join(root, folder));
process.env.PATH = [...ownPrograms, process.env.PATH].join(delimiter);

const node = process.execPath;
const quiet = { env: { STORYBOOK_DISABLE_TELEMETRY: '1', NEXT_TELEMETRY_DISABLED: '1' } };

const install = (): Promise<void> =>
  whenStale('install', ['package-lock.json'], [], () =>
    run('npm', [
      'install',
      '--no-save',
      '--ignore-scripts',
      '--include=dev',
      '--no-audit',
      '--no-fund',
      '--loglevel=error',
    ]),
  );

async function vitest(projects: string[], args: string[]): Promise<void> {
  await build();
  const picked = args.some((arg) => arg.startsWith('--project'))
    ? []
    : projects.map((name) => `--project=${name}`);
  // The tests start hundreds of processes, each of which would compile the same modules anew.
  const env = { ...quiet.env, NODE_COMPILE_CACHE: join(root, 'node_modules/.cache/compiled') };
  await run('vitest', ['run', ...picked, ...args], { env });
}

const examples = ['express-refunds', 'next-chat'];

const tasks: Record<string, (args: string[]) => Promise<void>> = {
  build,
  setup: build,
  async manifest() {
    writeRootManifest();
    await run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund']);
  },
  async start(args) {
    await Promise.all([installSandbox(), build()]);
    await run(node, [join(root, 'apps/demo/dist/cli/main.js'), ...args], { cwd: process.env.INIT_CWD });
  },
  async example([name = '']) {
    if (!examples.includes(name)) {
      console.error(`Name an example: npm run example ${examples.join(', or ')}.`);
      process.exit(1);
    }
    await build();
    for (const script of ['build', 'start'])
      await run('npm', ['run', script, `--workspace=apps/${name}`], quiet);
  },
  test: (args) => vitest(['node', 'browser', 'stories', 'e2e'], args),
  'test:integration': (args) => vitest(['integration'], args),
  lint: (args) => run('biome', ['check', '--error-on-warnings', ...args]),
  async typecheck() {
    await run('tsc', []);
    await run(node, ['scripts/check-examples.ts']);
  },
  storybook: (args) =>
    run(
      'storybook',
      ['dev', '--host', '127.0.0.1', '--port', '6006', '--no-version-updates', ...args],
      quiet,
    ),
  'build:storybook': (args) => run('storybook', ['build', '--quiet', ...args], quiet),
  async bench(args) {
    await build();
    await run(node, ['test/bench/run.ts', ...args], { env: { NODE_ENV: 'production' } });
  },
};

const needPrograms = ['setup', 'test', 'test:integration', 'bench'];

const [name = '', ...args] = process.argv.slice(2);
const task = tasks[name];
if (!task) throw new Error(`There is no task ${name}. There are: ${Object.keys(tasks).join(', ')}.`);
// Both mostly wait for downloads.
await Promise.all([install(), needPrograms.includes(name) && installPrograms()]);
await task(args);
