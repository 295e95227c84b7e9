import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { root, run } from './run.ts';

/** Debian's package of each program that the tests run. */
const fromDebian: Record<string, string> = {
  chromium: 'chromium fonts-liberation',
  git: 'git',
  cc: 'gcc libc6-dev',
  pkill: 'procps',
  unshare: 'util-linux',
  openssl: 'openssl',
  python3: 'python3',
  socat: 'socat',
  Xvfb: 'xvfb',
  xdotool: 'xdotool',
  scrot: 'scrot',
  xmodmap: 'x11-xserver-utils',
  wish: 'tk',
};

/** Programs that Debian lacks or has too old: conda-forge's package, and where each program lies in it. */
const fromConda = {
  bubblewrap: { version: '>=0.11', programs: ['bin/bwrap'] },
  postgresql: { version: '>=17', programs: ['bin/initdb', 'bin/postgres'] },
  'mysql-server': { version: '>=8', programs: ['bin/mysqld'] },
  powershell: { version: '>=7', programs: ['powershell/pwsh'] },
};

const onPath = (program: string): boolean =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));

function giveUp(message: string): never {
  console.error(`The tests cannot run. ${message}`);
  process.exit(1);
}

async function installFromDebian(): Promise<void> {
  const missing = Object.keys(fromDebian).filter(
    (program) => !onPath(program) && !(program === 'chromium' && process.env.CHROMIUM),
  );
  if (missing.length === 0) return;
  const packages = missing.flatMap((program) => fromDebian[program]?.split(' ') ?? []);
  const isRoot = process.getuid?.() === 0;
  if (!onPath('apt-get') || (!isRoot && spawnSync('sudo', ['-n', 'true']).status !== 0)) {
    giveUp(`Install ${missing.join(', ')}. On Debian: sudo apt-get install ${packages.join(' ')}`);
  }
  const apt = (...args: string[]): Promise<void> => {
    const command = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'Dpkg::Use-Pty=0', ...args];
    return isRoot ? run('env', command) : run('sudo', ['env', ...command]);
  };
  console.error(`Installing ${packages.join(', ')}`);
  await apt('update');
  await apt('install', '--yes', '--no-install-recommends', ...packages);
}

/** Links a package's programs into `.tools/bin`. Says whether they are there. */
async function installFromConda(name: keyof typeof fromConda): Promise<boolean> {
  const { version, programs } = fromConda[name];
  const bin = join(root, '.tools', 'bin');
  const prefix = join(root, '.tools', name);
  const links = programs.map((path) => ({ target: join(prefix, path), link: join(bin, basename(path)) }));
  if (links.every(({ link }) => existsSync(link))) return true;
  if (!onPath('micromamba')) return false;
  console.error(`Installing ${name} into .tools/${name}`);
  const create = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels'];
  // Standard output may carry a protocol, as under `npm start -- mcp`.
  const child = spawn('micromamba', [...create, '--channel', 'conda-forge', name + version], {
    stdio: ['ignore', 2, 2],
  });
  const [status] = await once(child, 'exit');
  if (status !== 0) return false;
  mkdirSync(bin, { recursive: true });
  for (const { target, link } of links) {
    rmSync(link, { force: true });
    symlinkSync(target, link);
  }
  return true;
}

/** Gets a bubblewrap that can do trial runs, if it can. The app starts either way, and says how commands will run. */
export async function installSandbox(): Promise<void> {
  if (process.platform !== 'linux') return;
  const help = spawnSync('bwrap', ['--help'], { encoding: 'utf8' }).stdout ?? '';
  if (!help.includes('--overlay')) await installFromConda('bubblewrap');
}

/** Gets every program that the tests and benchmarks run, or says what to install. Nothing is skipped for want of one. */
export async function installPrograms(): Promise<void> {
  const debian = installFromDebian();
  for (const name of Object.keys(fromConda) as (keyof typeof fromConda)[]) {
    if (!(await installFromConda(name)))
      giveUp(`They need ${name}, which micromamba (https://mamba.readthedocs.io) gets from conda-forge.`);
  }
  await debian;
}
