import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { CountersignError } from '../countersign-error.ts';
import type { Reply } from './serve.ts';
import { siblingScript } from './sibling-script.ts';

const idleMs = 60_000;
const graceMs = 2000;

/**
 * Runs jobs in child processes, one job at a time in each. It is for work whose time and memory the input
 * decides: a process can be stopped in the middle of native code, and a worker thread cannot.
 */
export class SubprocessPool<Job, Output> {
  readonly #script: string;
  readonly #limit: LimitFunction;
  readonly #children = new Set<ChildProcess>();
  readonly #idle = new Map<ChildProcess, NodeJS.Timeout>();

  /** The script lies beside the given file and calls `serve`. Nothing starts until the first job. */
  constructor(beside: string, name: string, maxProcesses = 8) {
    this.#limit = pLimit(maxProcesses);
    this.#script = siblingScript(beside, name);
  }

  run(job: Job, signal: AbortSignal): Promise<Output> {
    return this.#limit(async () => {
      signal.throwIfAborted();
      const child = this.#take();
      const reply = await this.#exchange(child, job, signal);
      this.#rest(child);
      if ('output' in reply) return reply.output;
      throw new CountersignError(reply.error.code, reply.error.message, reply.error);
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#children].map((child) => this.#stop(child)));
  }

  async #exchange(child: ChildProcess, job: Job, signal: AbortSignal): Promise<Reply<Output>> {
    const died = new AbortController();
    const onExit = (): void => died.abort();
    child.once('exit', onExit);
    try {
      // Starting a process and copying a large job each take a while, so other work comes between them.
      await nextTurn();
      child.send({ job });
      const [reply] = await once(child, 'message', { signal: AbortSignal.any([signal, died.signal]) });
      return reply;
    } catch (cause) {
      const ranOut = child.signalCode === 'SIGKILL';
      void this.#stop(child);
      signal.throwIfAborted();
      const message = ranOut
        ? 'The work was stopped because it needed too much memory. Ask for less at a time.'
        : 'The process that did the work ended without a result.';
      throw new CountersignError(ranOut ? 'out-of-memory' : 'process-failed', message, { cause });
    } finally {
      child.off('exit', onExit);
    }
  }

  #take(): ChildProcess {
    const [child = this.#start()] = this.#idle.keys();
    this.#wake(child);
    return child;
  }

  #start(): ChildProcess {
    // The host's own flags, such as --inspect or --eval, must not apply a second time. Those that resolve imports must.
    const execArgv = process.execArgv.filter((flag) => flag.startsWith('--conditions='));
    const child = fork(this.#script, { execArgv, serialization: 'advanced', stdio: 'ignore' });
    const forget = (): void => {
      this.#wake(child);
      this.#children.delete(child);
    };
    this.#children.add(child);
    return child.on('error', forget).on('exit', forget);
  }

  /** An idle process is kept warm for a while, but never keeps the host alive. */
  #rest(child: ChildProcess): void {
    child.unref();
    child.channel?.unref();
    this.#idle.set(child, setTimeout(() => this.#stop(child), idleMs).unref());
  }

  #wake(child: ChildProcess): void {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
    child.ref();
  }

  /** SIGTERM comes first, so that a job can call off what it started elsewhere. */
  async #stop(child: ChildProcess): Promise<void> {
    this.#wake(child);
    if (!child.kill('SIGTERM')) return;
    const timer = setTimeout(() => child.kill('SIGKILL'), graceMs);
    await new Promise((resolve) => child.once('exit', resolve));
    clearTimeout(timer);
  }
}
