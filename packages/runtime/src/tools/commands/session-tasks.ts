import { randomBytes } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CountersignError } from '../../countersign-error.ts';
import { FolderWalk } from '../../sandbox/folder-walk.ts';
import type { Launch } from '../../sandbox/sandbox.ts';
import { makeScratchFolder, removeScratch, sweepScratch } from '../../sandbox/scratch-folder.ts';
import type { ToolContext } from '../tool.ts';
import { Task, type TaskOptions } from './task.ts';

const maxBackgroundTasks = 16;
/** Of each kind, so that a run of short commands does not push out a background task that is yet to be read. */
const endedTasksKept = 16;

/** The commands of one session, the folder that holds their output and their `/tmp`, and what they know of the workspace. */
export class SessionTasks implements AsyncDisposable {
  readonly folder: string;
  readonly tmp: string;
  readonly blank: string;
  readonly walk: FolderWalk;
  readonly #tasks = new Map<string, Task>();
  readonly #swept: Promise<void>;
  #disposed = false;

  static of(context: ToolContext): SessionTasks {
    return context.resource('commands', () => new SessionTasks(context));
  }

  constructor({ dataDir, workspace }: ToolContext) {
    this.walk = new FolderWalk(workspace);
    this.folder = makeScratchFolder(dataDir);
    this.tmp = join(this.folder, 'tmp');
    this.blank = join(this.folder, 'blank');
    mkdirSync(this.tmp);
    writeFileSync(this.blank, '');
    this.#swept = sweepScratch(dataDir);
  }

  /** The signal only keeps a call that has been cancelled from starting anything. */
  start(launch: Launch, options: TaskOptions, signal: AbortSignal): Task {
    signal.throwIfAborted();
    if (this.#disposed) throw new CountersignError('session-closed', 'The session has ended.');
    const alike = [...this.#tasks.values()].filter((task) => task.options.background === options.background);
    const running = alike.filter((task) => task.state === 'running');
    if (options.background && running.length >= maxBackgroundTasks) {
      throw new CountersignError(
        'too-many-tasks',
        `${maxBackgroundTasks} background tasks are running. End one with task_stop: ${running.map((task) => task.id).join(', ')}.`,
      );
    }
    for (const old of alike.filter((task) => task.state !== 'running').slice(0, -endedTasksKept))
      this.forget(old);
    const id = `task-${randomBytes(4).toString('hex')}`;
    const task = new Task(id, join(this.folder, id), launch, options);
    this.#tasks.set(id, task);
    return task;
  }

  /** Starts a command and waits for its end, which the signal brings about. */
  async run(launch: Launch, options: TaskOptions, signal: AbortSignal): Promise<Task> {
    const task = this.start(launch, options, signal);
    const listener = addAbortListener(signal, () => task.stop());
    await task.ended;
    listener[Symbol.dispose]();
    if (task.state === 'failed') throw task.failure;
    return task;
  }

  get(id: string): Task {
    const task = this.#tasks.get(id);
    if (task) return task;
    const known = [...this.#tasks.values()].flatMap((task) => (task.options.background ? task.id : []));
    throw new CountersignError(
      'no-such-task',
      `This session has no task ${id}. Tasks end with the runtime, and only the newest are kept. Background tasks: ${known.join(', ') || 'none'}.`,
    );
  }

  forget(task: Task): void {
    this.#tasks.delete(task.id);
    rmSync(join(this.folder, task.id), { force: true });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#disposed = true;
    await Promise.all([this.#swept, ...this.#tasks.values().map((task) => task.stop())]);
    await removeScratch(this.folder);
  }
}
