import { spawn } from 'node:child_process';
import { once } from 'node:events';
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

/**
 * Runs ripgrep and yields its output in pieces that end with a separator. It follows no symlink, and leaves out
 * what ignore files name. Leaving the loop ends the process.
 */
export async function* ripgrep(
  args: string[],
  options: { cwd: string; separator: string; file?: string; signal?: AbortSignal },
): AsyncGenerator<Buffer> {
  const { cwd, separator, file = '', signal } = options;
  const { rgPath } = await import('@vscode/ripgrep');
  const child = spawn(rgPath, [...args, ...walk, '--path-separator=/', '--', `./${file}`], {
    cwd,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const closed = once(child, 'close');
  // A consumer that stops early never awaits it.
  closed.catch(() => {});
  let complaint = '';
  child.stderr.on('data', (text) => {
    complaint ||= String(text);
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
      throw new CountersignError(
        'bad-pattern',
        `The pattern is not valid. ${complaint.replace(/^rg: /, '').trim()}`,
      );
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
  for await (const piece of ripgrep(['--files', ...args], { cwd, separator: '\0', signal })) {
    yield piece.toString('utf8', './'.length, piece.length - 1).split('\0./');
  }
}
