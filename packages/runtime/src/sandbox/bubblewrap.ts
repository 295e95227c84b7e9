import { mkdirSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import which from 'which';
import { messageOf } from '../countersign-error.ts';
import { realPathOf } from '../workspace/location.ts';
import { statOf } from '../workspace/read-state.ts';
import { cacheEnvironment } from './caches.ts';
import { hostSockets } from './host-sockets.ts';
import { mountArguments } from './mounts.ts';
import { runScript } from './run-script.ts';
import type { Confinement, Launch, Overlay, Sandbox } from './sandbox.ts';
import { makeScratchFolder, removeScratch } from './scratch-folder.ts';

/** Root keeps its capabilities in a new namespace unless they are dropped, and could then undo every mount. */
const isolation = ['--unshare-all', '--cap-drop', 'ALL', '--die-with-parent', '--new-session'];

function isSocket(path: string): boolean {
  try {
    return statOf(path)?.isSocket() ?? false;
  } catch {
    return false;
  }
}

/** Programs that are installed under a prefix load their libraries from beside their own folder. */
const withLibraries = (folder: string): string[] =>
  basename(folder) === 'bin'
    ? ['bin', 'lib', 'libexec', 'share'].map((name) => join(folder, '..', name))
    : [folder];

async function confine(bwrap: string, { argv, cwd, env }: Launch, confinement: Confinement): Promise<Launch> {
  const { workspace, network, writable, locked, hidden } = confinement;
  const sockets = (await hostSockets([workspace, process.cwd()]))
    .map((path) => realPathOf(path))
    .filter(isSocket);
  // Nix and version managers put links in `/run` on the path.
  const programFolders = (env.PATH ?? '')
    .split(delimiter)
    .map((folder) => (folder.startsWith('/run/') ? realPathOf(folder) : folder));
  const mounts = mountArguments(
    { ...confinement, locked: [...locked, bwrap], hidden: [...hidden, ...sockets] },
    [...programFolders.flatMap(withLibraries), argv[0], ...(network ? [realPathOf('/etc/resolv.conf')] : [])],
  );
  return {
    argv: [
      bwrap,
      ...isolation,
      ...(network ? ['--share-net'] : []),
      ...mounts,
      '--chdir',
      cwd,
      '--',
      ...argv,
    ],
    cwd: '/',
    // `/dev/shm` is the sandbox's own and ends with it, which is room enough for `sort` to spill into.
    env: {
      ...env,
      PATH: programFolders.join(delimiter),
      ...cacheEnvironment(writable === 'nothing' ? '/dev/shm' : '/tmp'),
    },
  };
}

export function makeOverlay(folder: string): Overlay {
  const overlay = { upper: join(folder, 'upper'), work: join(folder, 'work') };
  for (const path of Object.values(overlay)) mkdirSync(path);
  return overlay;
}

/** Overlays need bubblewrap 0.11, Linux 5.11 and a file system under the data folder that can hold one. */
export async function findBubblewrap(dataDir: string): Promise<Sandbox> {
  const found = await which('bwrap', { nothrow: true });
  if (!found) throw new Error('bubblewrap (bwrap) is not installed');
  const bwrap = realPathOf(found);
  const folder = makeScratchFolder(dataDir);
  try {
    const [workspace, tmp] = [join(folder, 'workspace'), join(folder, 'tmp')];
    for (const path of [workspace, tmp]) mkdirSync(path);
    const attempt = async (overlay?: Overlay): Promise<unknown> => {
      const confinement = {
        workspace,
        tmp,
        overlay,
        blank: '/dev/null',
        writable: 'all',
        network: false,
      } as const;
      const launch: Launch = { argv: ['/bin/sh', '-c', ': > written'], cwd: workspace, env: {} };
      return runScript(
        await confine(bwrap, launch, { ...confinement, writableRoots: [], locked: [], hidden: [] }),
      );
    };
    const overlays = await attempt(makeOverlay(folder)).then(
      () => true,
      () => attempt().then(() => false),
    );
    return {
      overlays,
      standIns: true,
      confine: (launch, confinement) => confine(bwrap, launch, confinement),
    };
  } catch (error) {
    throw new Error(`bubblewrap cannot run here (${messageOf(error)})`, { cause: error });
  } finally {
    await removeScratch(folder);
  }
}
