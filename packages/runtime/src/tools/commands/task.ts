import { z } from 'zod';
import { messageOf } from '../../countersign-error.ts';
import type { Launch } from '../../sandbox/sandbox.ts';
import { OutputLog, type Page } from './output-log.ts';
import { ShellProcess } from './shell-process.ts';
import { TerminalDecoder } from './terminal-text.ts';

export const taskDataSchema = z.object({
  taskId: z.string(),
  state: z.enum(['running', 'exited', 'stopped', 'timed-out', 'failed']),
  /** Null unless the command exited by itself. */
  exitCode: z.int().nullable(),
  output: z.string(),
  totalLines: z.int(),
  truncated: z.boolean(),
});
export type TaskData = z.infer<typeof taskDataSchema>;

export interface TaskOptions {
  background: boolean;
  timeoutMs?: number;
  /** The subagent run that started it. */
  runId?: string;
  /** Gets well-formed UTF-8. */
  onOutput?(bytes: Buffer): void;
  /** Runs when the processes have ended, before the task has. */
  release?(): Promise<void>;
  /** More to tell the model about the command's output. */
  advise?(output: string, exitCode: number | null): (string | undefined)[];
}

/** One run of a command, in the foreground or the background, with its output. */
export class Task {
  readonly id: string;
  readonly options: TaskOptions;
  readonly log: OutputLog;
  /** Never rejects: see `failure`. */
  readonly ended: Promise<void>;
  state: TaskData['state'] = 'running';
  exitCode: number | null = null;
  failure?: unknown;
  readonly #process: ShellProcess;
  #stoppedAs?: 'stopped' | 'timed-out';
  #leftChildren = false;

  constructor(id: string, logPath: string, launch: Launch, options: TaskOptions) {
    this.id = id;
    this.options = options;
    this.log = new OutputLog(logPath);
    const decoder = new TerminalDecoder();
    const take = (bytes: Buffer): void => {
      if (bytes.length === 0) return;
      this.log.append(bytes);
      options.onOutput?.(bytes);
    };
    this.#process = new ShellProcess(launch, {
      onOutput: (bytes) => take(decoder.write(bytes)),
      waitForChildren: options.background,
    });
    const timer = options.timeoutMs && setTimeout(() => this.stop('timed-out'), options.timeoutMs);
    this.ended = this.#process.ended
      .finally(options.release)
      .then(
        ({ exitCode, leftChildren }) => {
          take(decoder.end());
          this.state = this.#stoppedAs ?? 'exited';
          this.exitCode = this.#stoppedAs ? null : exitCode;
          this.#leftChildren = leftChildren;
        },
        (error: unknown) => {
          this.state = 'failed';
          this.failure = error;
        },
      )
      .finally(() => clearTimeout(timer));
  }

  stop(as: 'stopped' | 'timed-out' = 'stopped'): Promise<void> {
    this.#stoppedAs ??= as;
    this.#process.stop();
    return this.ended;
  }

  /** A page of the output, with where it stands in the whole and how the command is doing. */
  report(page: Page = this.log.lastPage()): { text: string; data: TaskData } {
    const { text: output, first, next, totalLines } = page;
    const truncated = first > 1 || next <= totalLines;
    const notes = [
      truncated && this.#position(page),
      this.#outcome(),
      this.state === 'exited' &&
        this.#leftChildren &&
        'Processes that it left running were ended. To keep one, use background: true.',
      ...(this.options.advise?.(output, this.exitCode) ?? []),
    ];
    const shown = output === '' ? [] : [output.replace(/\n$/, '')];
    return {
      text: [...shown, ...notes.flatMap((note) => (note ? `[${note}]` : []))].join('\n'),
      data: { taskId: this.id, state: this.state, exitCode: this.exitCode, output, totalLines, truncated },
    };
  }

  #position({ first, next, totalLines }: Page): string {
    if (first === next) return `There are only ${totalLines} lines.`;
    const more = `task_output with task_id "${this.id}" and offset ${next <= totalLines ? next : 1}`;
    return `Lines ${first} to ${next - 1} of ${totalLines}. The rest is left out: call ${more}.`;
  }

  #outcome(): string {
    switch (this.state) {
      case 'running':
        return 'Still running.';
      case 'exited':
        return this.exitCode === null ? 'Killed by a signal.' : `Exit code ${this.exitCode}`;
      case 'stopped':
        return 'Stopped.';
      case 'timed-out':
        return `Timed out after ${this.options.timeoutMs} ms. Raise timeout_ms, or use background: true.`;
      case 'failed':
        return messageOf(this.failure);
    }
  }
}
