import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { CountersignError } from '../../countersign-error.ts';
import type { Launch } from '../../sandbox/sandbox.ts';

/**
 * Runs the command (`$1`) in a Bash of its own, and stays beside it.
 *
 * - Its input is a lifeline. A line means "stop"; the end of it means that the runtime is done or dead, so
 *   nothing of the command may be left. `pkill` finds those, like `timeout`, that made a group of their own.
 * - `cat` gives the command a real pipe. Node's are sockets, on which `> /dev/stderr` fails.
 * - The exit code goes to standard error, since a child may hold the output open long after it.
 */
const supervisor = `
trap '' TERM INT HUP
{
  while read -r; do kill -TERM 0; done
  command -p pkill -KILL -s $$
  kill -KILL 0
} <&0 >/dev/null 2>&1 &
exec 3>&2 2>/dev/null </dev/null
{
  (trap - TERM INT HUP; exec "$BASH" --norc -c -- "$1" bash 2>&1 3>&-)
  echo "exit $?" >&3
} | command -p cat
`;

/** How long a command has to end by itself after SIGTERM, and its children to finish writing after it. */
const graceMs = 300;
/** In periods of grace. */
const longestDrain = 5;

export function supervised(bash: string, command: string): Launch['argv'] {
  return [bash, '--norc', '-c', supervisor, 'countersign', command];
}

export interface Exit {
  /** Null when the command was killed before it could exit. */
  exitCode: number | null;
  /** Children still held the output open, and were ended. */
  leftChildren: boolean;
}

/** A supervised command with its process group. */
export class ShellProcess {
  /** Settles when the processes have ended and all output is in. Rejects if the command could not start. */
  readonly ended: Promise<Exit>;
  readonly #child: ChildProcessWithoutNullStreams;
  #report = '';
  #chunks = 0;
  #stopped = false;
  #closed = false;
  #leftChildren = false;
  #timer?: NodeJS.Timeout;

  constructor(
    { argv: [program, ...args], cwd, env }: Launch,
    options: { onOutput(bytes: Buffer): void; waitForChildren: boolean },
  ) {
    const child = spawn(program, args, {
      cwd,
      env,
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.#child = child;
    this.ended = new Promise((resolve, reject) => {
      child.on('error', (error) => reject(notStarted(error.message)));
      child.on('close', (code) => {
        this.#closed = true;
        clearTimeout(this.#timer);
        const exitCode = this.#exitCode();
        const failure = exitCode === null && code !== null && !this.#stopped && this.#report.trim();
        if (failure) reject(notStarted(failure));
        else resolve({ exitCode, leftChildren: this.#leftChildren });
      });
    });
    // With no file descriptors left there are no streams, and `error` follows.
    if (child.pid === undefined) return;
    child.stdin.on('error', () => this.#kill());
    child.stdout.on('data', (bytes: Buffer) => {
      this.#chunks++;
      options.onOutput(bytes);
      // One chunk for each turn of the event loop, so that a flood does not hold up other calls.
      child.stdout.pause();
      setImmediate(() => child.stdout.resume());
    });
    child.stderr.on('data', (bytes: Buffer) => {
      this.#report = (this.#report + bytes).slice(-2000);
      if (this.#exitCode() === null || (options.waitForChildren && !this.#stopped)) return;
      this.#drain(longestDrain);
    });
  }

  /** SIGTERM to the whole group, then SIGKILL to what is left of it. */
  stop(): void {
    if (this.#stopped || this.#closed || this.#child.pid === undefined) return;
    this.#stopped = true;
    this.#child.stdin.write('\n');
    this.#afterGrace(() => this.#cutLifeline());
  }

  #exitCode(): number | null {
    const code = /^exit (\d+)$/m.exec(this.#report)?.[1];
    return code === undefined ? null : Number(code);
  }

  #afterGrace(step: () => void): void {
    clearTimeout(this.#timer);
    // One more turn of the loop lets output that is already waiting come in after a stall.
    this.#timer = setTimeout(() => setImmediate(() => this.#closed || step()), graceMs);
  }

  /** The command has exited. Its output gets more time for as long as some is still coming in. */
  #drain(periods: number): void {
    const chunks = this.#chunks;
    this.#afterGrace(() => {
      if (this.#chunks > chunks && periods > 1) return this.#drain(periods - 1);
      this.#leftChildren = true;
      this.#cutLifeline();
    });
  }

  #cutLifeline(): void {
    this.#child.stdin.destroy();
    this.#afterGrace(() => this.#kill());
  }

  /** The last resort, for a command that has stopped or killed its supervisor. */
  #kill(): void {
    try {
      process.kill(-(this.#child.pid as number), 'SIGKILL');
    } catch {
      // The group is gone already, or this is Windows, which has none.
      this.#child.kill('SIGKILL');
    }
    this.#child.stdout.destroy();
    this.#child.stderr.destroy();
  }
}

function notStarted(reason: string): CountersignError {
  return new CountersignError('command-not-started', `The command could not start: ${reason}`);
}
