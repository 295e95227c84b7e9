import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify, stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';

/** As in a user's terminal: nothing of the npm script or the test runner that started this, and no real model. */
function environment(more: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const inherited = /^(NODE_(ENV|PATH|OPTIONS)|VITEST.*|npm_config_local_prefix|.*_API_KEY)$/;
  const kept = Object.entries(process.env).filter(([name]) => !inherited.test(name));
  return { ...Object.fromEntries(kept), NEXT_TELEMETRY_DISABLED: '1', ...more };
}

/** Gives a program's output, or rejects with it. */
export async function run(cwd: string, [program, ...args]: string[]): Promise<string> {
  const options = { cwd, env: environment({}), maxBuffer: Number.POSITIVE_INFINITY };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** Starts a program, which is ended with its children when the test ends. */
export function start(cwd: string, [program, ...args]: string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(program, args, { cwd, env: environment(env), detached: true });
  const closed = once(child, 'close');
  const output = { stdout: '', stderr: '' };
  let running = true;
  closed.finally(() => (running = false));
  for (const name of ['stdout', 'stderr'] as const)
    child[name].on('data', (chunk) => (output[name] += chunk));
  onTestFinished(async () => {
    if (running) process.kill(-child.pid, 'SIGTERM');
    await closed;
  });

  /** Waits until the program has printed a match, and gives its first group. */
  async function printed(pattern: RegExp): Promise<string> {
    for (;;) {
      const text = stripVTControlCharacters(output.stdout + output.stderr);
      const match = text.match(pattern);
      if (match) return match[1] ?? match[0];
      if (!running) throw new Error(`${program} ended without printing ${pattern}:\n${text}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }
  return { printed, ended: closed.then(([code]) => ({ code, ...output })) };
}
