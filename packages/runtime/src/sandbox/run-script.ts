import { execFile } from 'node:child_process';
import type { Launch } from './sandbox.ts';

const limits = { timeout: 20_000, maxBuffer: 2 ** 26 };

/** Runs a short script of our own, and gives its output. It rejects with the script's complaint. */
export function runScript(
  { argv: [program, ...args], cwd, env }: Launch,
  {
    input = '',
    goodCodes = [],
    signal,
  }: { input?: string; goodCodes?: unknown[]; signal?: AbortSignal } = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      args,
      { cwd, env, signal, windowsHide: true, ...limits },
      (error, output, complaint) => {
        if (!error || goodCodes.includes(error.code)) resolve(output);
        else if (error.code === 'ENOENT') reject(new Error(`${program} is not installed`));
        else reject(new Error(complaint.trim() || `${program} ended with ${error.signal ?? error.code}`));
      },
    );
    // A script that fails before it reads says why through its exit.
    child.stdin?.on('error', () => {}).end(input);
  });
}
