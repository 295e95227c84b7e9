import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';

export const root = dirname(import.meta.dirname);

/** Runs a program in the repository, and ends this process if it fails. */
export async function run(
  program: string,
  args: string[],
  options: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<void> {
  const child = spawn(program, args, {
    stdio: 'inherit',
    cwd: options.cwd ?? root,
    env: { ...process.env, ...options.env },
    // npm and the programs that it links are batch files there.
    shell: process.platform === 'win32' && program !== process.execPath,
  });
  const forward = (signal: NodeJS.Signals): void => void child.kill(signal);
  process.on('SIGINT', forward).on('SIGTERM', forward);
  const [code] = await once(child, 'exit');
  process.off('SIGINT', forward).off('SIGTERM', forward);
  if (code !== 0) process.exit(code ?? 1);
}
