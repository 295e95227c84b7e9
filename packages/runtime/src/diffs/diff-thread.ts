import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { ErrorInfo } from '@countersign/protocol';
import { CountersignError, messageOf } from '../countersign-error.ts';
import type { Jobs } from './diff-worker.ts';

type Reply = { id: number; output?: unknown; error?: ErrorInfo };
type Output<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

/** In a flood of questions few will be looked at soon, and those that are must not wait behind the rest. */
const maxJobsAhead = 4;

/** V8 lets garbage pile up in proportion to these. The largest files that are compared take under half of it. */
const resourceLimits = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 1000 };

/** The worker that compares and colours. It starts with its first job, and again after a crash. */
export class DiffThread {
  #worker: Worker | undefined;
  #closed = false;
  #lastId = 0;
  #jobsAhead = 0;
  #jobsAwaited = 0;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();

  /** Starts a job that only saves time later, unless it is one page too many. It keeps no process alive, and never rejects. */
  runAhead<Job extends keyof Jobs>(
    job: Job,
    ...input: Parameters<Jobs[Job]>
  ): Promise<Output<Job> | undefined> | undefined {
    if (this.#closed || (job === 'page' && this.#jobsAhead >= maxJobsAhead)) return undefined;
    this.#jobsAhead++;
    return this.#post(job, input)
      .catch(() => undefined)
      .finally(() => this.#jobsAhead--);
  }

  async run<Job extends keyof Jobs>(job: Job, ...input: Parameters<Jobs[Job]>): Promise<Output<Job>> {
    if (this.#closed) throw new CountersignError('closed', 'The runtime has been closed.');
    const output = this.#post(job, input);
    this.#jobsAwaited++;
    this.#worker?.ref();
    try {
      return await output;
    } finally {
      if (--this.#jobsAwaited === 0 && !this.#closed) this.#worker?.unref();
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#worker?.terminate();
  }

  #post<Job extends keyof Jobs>(job: Job, input: Parameters<Jobs[Job]>): Promise<Output<Job>> {
    const id = ++this.#lastId;
    const reply = Promise.withResolvers<unknown>();
    this.#worker ??= this.#start();
    this.#worker.postMessage({ id, job, input });
    this.#waiting.set(id, reply);
    return reply.promise as Promise<Output<Job>>;
  }

  #start(): Worker {
    const source = new URL(`diff-worker${extname(import.meta.filename)}`, import.meta.url);
    // A worker inherits the flags of its process, and under `--input-type` it may not start from a file.
    const worker = new Worker(`import(${JSON.stringify(source)})`, { eval: true, resourceLimits });
    let cause = 'the runtime was closed';
    worker.on('message', ({ id, output, error }: Reply) => {
      const reply = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (error) reply?.reject(new CountersignError(error.code, error.message));
      else reply?.resolve(output);
    });
    worker.on('error', (error) => {
      cause = messageOf(error);
    });
    worker.on('exit', () => {
      const error = new CountersignError('diff-failed', `The diff was not finished: ${cause}.`, {
        retryable: true,
      });
      for (const reply of this.#waiting.values()) reply.reject(error);
      this.#waiting.clear();
      this.#worker = undefined;
    });
    worker.unref();
    return worker;
  }
}
