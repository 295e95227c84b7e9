import { type Stats, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { ancestors, isInside } from '../workspace/paths.ts';
import type { Confinement } from './sandbox.ts';

/** What the command finds at a path: the host's files in one of three ways, or something else in their place. */
type View = 'read-only' | 'writable' | 'overlaid' | 'replaced';

function peek(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // What this user cannot reach, the command cannot either.
    return undefined;
  }
}

/** The file system of a sandbox, as arguments of bubblewrap. Mounts may be added in any order. */
class Mounts {
  readonly #mounts: { path: string; args: string[] }[] = [];
  readonly #views = new Map<string, View>();
  readonly #sealed: string[] = [];

  add(path: string, view: View, ...args: string[]): void {
    this.#mounts.push({ path, args: [...args, path] });
    this.#views.set(path, view);
  }

  /** Makes a mount read-only once the mount points below it have been made. */
  seal(path: string): void {
    this.#sealed.push('--remount-ro', path);
  }

  viewAt(path: string): View | undefined {
    return this.#views.get(this.#mountOver(path));
  }

  empty(path: string): void {
    this.add(path, 'replaced', '--tmpfs');
    this.seal(path);
  }

  /** A mount point cannot be renamed. Without these, `mv .git x` would carry a guarded path out from under its guard. */
  pinFoldersAbove(path: string): void {
    if (this.viewAt(path) !== 'writable') return;
    const mount = this.#mountOver(path);
    for (const folder of ancestors(path)) {
      if (folder !== mount && isInside(mount, folder)) this.add(folder, 'writable', '--bind', folder);
    }
  }

  /** Commands own their `/tmp`, so the way to a mount point in it must not be theirs to turn into a symlink. */
  guardMountPointsIn(tmp: string): void {
    for (const { path } of this.#mounts.filter(({ path }) => path !== tmp && isInside(tmp, path))) {
      const top = join(tmp, ...path.slice(tmp.length + 1).split(sep, 1));
      if (!this.#views.has(top)) this.empty(top);
    }
  }

  args(): string[] {
    const parentsFirst = this.#mounts.toSorted((a, b) => a.path.length - b.path.length);
    return [...parentsFirst.flatMap((mount) => mount.args), ...this.#sealed];
  }

  #mountOver(path: string): string {
    return [path, ...ancestors(path)].find((folder) => this.#views.has(folder)) ?? sep;
  }
}

/** `needed` are paths that commands cannot do without, such as those of programs. They show even in `/tmp` and `/run`. */
export function mountArguments(confinement: Confinement, needed: string[]): string[] {
  const { workspace, tmp, writable, overlay } = confinement;
  const mounts = new Mounts();
  mounts.add('/', 'read-only', '--ro-bind', '/');
  mounts.add('/dev', 'replaced', '--dev');
  mounts.add('/proc', 'replaced', '--proc');
  if (peek('/run')) mounts.empty('/run');
  mounts.add('/tmp', 'replaced', ...(overlay ? ['--overlay-src', tmp, '--tmp-overlay'] : ['--bind', tmp]));
  if (writable === 'nothing') mounts.seal('/tmp');

  for (const root of [...confinement.writableRoots.filter((root) => !isInside(workspace, root)), workspace]) {
    if (!peek(root)) continue;
    if (overlay && root === workspace) {
      mounts.add(root, 'overlaid', '--overlay-src', root, '--overlay', overlay.upper, overlay.work);
    } else if (overlay || writable !== 'all') mounts.add(root, 'read-only', '--ro-bind', root);
    else mounts.add(root, 'writable', '--bind', root);
  }

  for (const path of needed) {
    const isBelowReplaced = /^\/(tmp|run)\/./.test(path) && mounts.viewAt(path) === 'replaced';
    if (isBelowReplaced && peek(path)) mounts.add(path, 'read-only', '--ro-bind', path);
  }
  if (mounts.viewAt('/tmp') === 'replaced') mounts.guardMountPointsIn('/tmp');

  for (const path of confinement.locked) {
    const view = mounts.viewAt(path);
    if (view !== 'writable' && view !== 'overlaid') continue;
    mounts.pinFoldersAbove(path);
    if (peek(path)) mounts.add(path, 'read-only', '--ro-bind', path);
    // On an overlay, the mount point would show as a change of the command's.
    else if (view === 'writable') mounts.empty(path);
  }

  for (const [path, standIn] of Object.entries(confinement.standIns ?? {})) {
    mounts.add(path, 'replaced', '--ro-bind', standIn);
  }

  for (const path of confinement.hidden.toSorted()) {
    const found = mounts.viewAt(path) !== 'replaced' && peek(path);
    if (!found) continue;
    mounts.pinFoldersAbove(path);
    if (found.isDirectory()) mounts.empty(path);
    else mounts.add(path, 'replaced', '--ro-bind', confinement.blank);
  }
  return mounts.args();
}
