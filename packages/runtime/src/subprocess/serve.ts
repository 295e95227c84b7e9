import { Worker } from 'node:worker_threads';
import type { ErrorInfo } from '@countersign/protocol';
import { CountersignError, errorInfo } from '../countersign-error.ts';
import { siblingScript } from './sibling-script.ts';

export type Reply<Output> = { output: Output } | { error: ErrorInfo & { data?: unknown } };

/** The child's half of a `SubprocessPool`. An error that is not ours is reported under `failureCode`. */
export function serve<Job, Output>(failureCode: string, work: (job: Job) => Output | Promise<Output>): void {
  new Worker(siblingScript(import.meta.filename, 'watchdog'), { workerData: process.ppid }).unref();

  const reply = (message: Reply<Output>): unknown => process.send?.(message);
  process.on('message', async ({ job }: { job: Job }) => {
    try {
      reply({ output: await work(job) });
    } catch (error) {
      const data = error instanceof CountersignError ? error.data : undefined;
      reply({ error: { ...errorInfo(error, failureCode), data } });
    }
  });
}
