import type { FilesystemPathEntry } from '@anthropic-ai/sandbox-runtime';
import { commandLineOf } from '../shell/command-line.ts';
import { cacheEnvironment } from './caches.ts';
import { runScript } from './run-script.ts';
import type { Confinement, Launch, Sandbox } from './sandbox.ts';

/** A plain string would be read as a glob, and a folder may have `[` or `*` in its name. */
const literally = (paths: string[]): FilesystemPathEntry[] => paths.map((path) => ({ path, literal: true }));

/**
 * The library's manager is never initialised: that would start proxies, and share one policy between all sessions.
 * Each command brings its whole policy instead.
 */
export async function confineWithSeatbelt(launch: Launch, confinement: Confinement): Promise<Launch> {
  const { SandboxManager, getDefaultWritePaths } = await import('@anthropic-ai/sandbox-runtime');
  const { workspace, writableRoots, tmp, writable, network, locked, hidden } = confinement;
  // Seatbelt has no mounts, so the session's folder is reached through TMPDIR, which the library sets too.
  const variables = Object.entries(cacheEnvironment(tmp)).map(([name, value]) => `${name}=${value}`);
  const libraryFolders = getDefaultWritePaths().filter((path) => !path.startsWith('/dev/'));
  const wrapped = await SandboxManager.wrapWithSandbox(
    `exec ${commandLineOf(['/usr/bin/env', ...variables, ...launch.argv])}`,
    '/bin/sh',
    {
      filesystem: {
        allowWrite: literally({ all: [workspace, ...writableRoots, tmp], tmp: [tmp], nothing: [] }[writable]),
        denyWrite: literally([
          ...locked,
          ...hidden.filter((path) => !tmp.startsWith(path)),
          ...libraryFolders,
        ]),
        denyRead: literally(hidden),
        allowRead: literally([tmp]),
      },
      ...(network ? {} : { network: { allowedDomains: [], deniedDomains: [] } }),
    },
  );
  return { ...launch, argv: ['/bin/sh', '-c', `exec ${wrapped}`] };
}

/** Seatbelt cannot be nested, so it fails for a runtime that is itself sandboxed. */
export async function findSeatbelt(): Promise<Sandbox> {
  const argv: Launch['argv'] = ['/usr/bin/sandbox-exec', '-p', '(version 1)(allow default)', '/usr/bin/true'];
  await runScript({ argv, cwd: '/', env: {} });
  return { overlays: false, standIns: false, confine: confineWithSeatbelt };
}
