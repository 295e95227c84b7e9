// Runs a task of tasks.ts on a Node that is new enough. It is plain JavaScript, so that an old Node can start it.
import { spawn, spawnSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const prefix = join(root, '.tools', 'node');
const ownNode = process.platform === 'win32' ? join(prefix, 'node.exe') : join(prefix, 'bin', 'node');

function isNewEnough(node) {
  const { stdout } = spawnSync(node, ['--version'], { encoding: 'utf8' });
  const [major, minor] = (stdout ?? '').slice(1).split('.').map(Number);
  return major > 24 || (major === 24 && minor >= 11);
}

function findNode() {
  const present = [process.execPath, ownNode].find(isNewEnough);
  if (present) return present;
  console.error(
    `Countersign needs Node 24.11 or later, and this is ${process.version}. Installing it into .tools/node.`,
  );
  const create = [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
  ];
  const { error } = spawnSync('micromamba', [...create, 'nodejs>=24.11,<25'], { stdio: ['ignore', 2, 2] });
  if (isNewEnough(ownNode)) return ownNode;
  console.error(
    `${error ? 'micromamba was not found' : 'micromamba could not install it'}. Install Node 24.11 or later from ` +
      'https://nodejs.org, or micromamba from https://mamba.readthedocs.io, and run this command again.',
  );
  process.exit(1);
}

const node = findNode();
const path = [
  join(root, '.tools', 'bin'),
  dirname(node),
  join(root, 'node_modules', '.bin'),
  process.env.PATH,
];
const task = spawn(node, [join(root, 'scripts', 'tasks.ts'), ...process.argv.slice(2)], {
  stdio: 'inherit',
  env: { ...process.env, PATH: path.join(delimiter) },
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => task.kill(signal));
task.on('exit', (code) => process.exit(code ?? 1));
