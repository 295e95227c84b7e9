import { type ExecFileOptions, execFile } from 'node:child_process';

export interface Output {
  /** What it printed, split at NUL. */
  items: string[];
  /** It could not start, or ended with a complaint. */
  refused: boolean;
}

/** Asks a program for a list of names. Undefined if it took too long or printed too much. */
export function outputOf(
  program: string,
  args: readonly string[],
  options: Pick<ExecFileOptions, 'cwd' | 'env'>,
): Promise<Output | undefined> {
  return new Promise((resolve) => {
    execFile(program, args, { ...options, timeout: 5000, maxBuffer: 2 ** 24 }, (error, output, complaint) => {
      const hasEnded = !error || typeof error.code === 'number' || error.code === 'ENOENT';
      const refused = error !== null && (complaint !== '' || error.code === 'ENOENT');
      resolve(hasEnded ? { items: output.split('\0').slice(0, -1), refused } : undefined);
    }).stdin?.end();
  });
}
