import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { CountersignError } from '../countersign-error.ts';
import { machineFolders } from './generated-folders.ts';

/** The same walk for every caller. A later glob wins, so these follow the caller's own. */
const walk = [
  '--no-config',
  '--no-messages',
  '--hidden',
  '--no-require-git',
  '--null',
  `--glob=!{${[...machineFolders].join(',')}}/`,
];

const maxComplaint = 20_000;

export interface Haystack {
  cwd: string;
  /** Search only this file of the folder. */
  file?: string;
  /** Search these bytes in place of any file. */
  input?: Buffer;
  signal?: AbortSignal;
}

/**
 * Runs ripgrep and yields its output in pieces that end with a separator. It follows no symlink, and leaves out
 * what ignore files name. Leaving the loop ends the process.
 */
export async function* ripgrep(
  args: string[],
  { cwd, file = '', input, signal }: Haystack,
  separator: string,
): AsyncGenerator<Buffer> {
  const { rgPath } = await import('@vscode/ripgrep');
  const path = input ? '-' : `./${file}`;
  const child = spawn(rgPath, [...args, ...walk, '--path-separator=/', '--', path], { cwd, signal });
  // It stops reading once it has found enough.
  child.stdin.on('error', () => {}).end(input);
  const closed = once(child, 'close');
  // A consumer that stops early never awaits it.
  closed.catch(() => {});
  let complaint = '';
  child.stderr.on('data', (text) => {
    complaint = (complaint + text).slice(0, maxComplaint);
  });
  try {
    let rest: Buffer = Buffer.alloc(0);
    for await (const chunk of child.stdout) {
      const bytes = Buffer.concat([rest, chunk]);
      const end = bytes.lastIndexOf(separator) + 1;
      rest = bytes.subarray(end);
      if (end > 0) yield bytes.subarray(0, end);
    }
    const [code] = await closed;
    if (code === null)
      throw new CountersignError('search-failed', 'ripgrep was killed. Search a smaller folder.');
    // An unreadable file also gives code 2, but silently.
    if (code === 2 && complaint) {
      // Its advice is about flags, which a model cannot pass.
      const cause = complaint.replace(/^rg: |\n+Consider [\s\S]*/g, '').trim();
      throw new CountersignError('bad-pattern', `The pattern is not valid: ${cause}`);
    }
  } finally {
    child.kill();
  }
}

/** The files under a folder, in batches of paths from it, with `/` between their parts. */
export async function* listFiles(
  cwd: string,
  args: string[],
  signal?: AbortSignal,
): AsyncGenerator<string[]> {
  // Half of the 12 that ripgrep would take at most, since a listing runs beside a search or another listing.
  const threads = Math.min(6, Math.ceil(availableParallelism() / 2));
  const pieces = ripgrep(['--files', `--threads=${threads}`, ...args], { cwd, signal }, '\0');
  for await (const piece of pieces) yield pathsIn(piece);
}

export function pathsIn(listing: Buffer): string[] {
  return listing.toString('utf8', './'.length, listing.length - 1).split('\0./');
}
