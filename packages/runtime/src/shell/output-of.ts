import { type ExecFileOptions, execFile } from 'node:child_process';
import { TooLarge } from './limits.ts';

export interface Output {
  /** What it printed, split at NUL. */
  items: string[];
  /** It could not start, or ended with a complaint. */
  refused: boolean;
}

/** Asks a program for a list of names. Rejects if it takes too long or prints too much. */
export function outputOf(
  program: string,
  args: readonly string[],
  options: Pick<ExecFileOptions, 'cwd' | 'env'>,
): Promise<Output> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { ...options, timeout: 5000, maxBuffer: 2 ** 24 }, (error, output, complaint) => {
      const hasEnded = !error || typeof error.code === 'number' || error.code === 'ENOENT';
      const refused = error !== null && (complaint !== '' || error.code === 'ENOENT');
      if (hasEnded) resolve({ items: output.split('\0').slice(0, -1), refused });
      else reject(new TooLarge());
    }).stdin?.end();
  });
}
