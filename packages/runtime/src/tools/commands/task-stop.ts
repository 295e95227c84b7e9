import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool } from '../tool.ts';
import { SessionTasks } from './session-tasks.ts';
import { taskDataSchema } from './task.ts';

const shownLines = 20;

export const taskStop: Tool = defineTool({
  name: 'task_stop',
  description: 'End a background task and every process that it started.',
  guide: 'Stop a server or a watcher as soon as you no longer need it.',
  // It only takes back what this session was allowed to start, so it needs no yes.
  sideEffect: 'none',
  input: z.object({ task_id: z.string().max(100).describe('The id that run_command gave') }),
  output: taskDataSchema,
  plan: ({ task_id }) => ({ summary: say('task.stop', 'Stop {task}', { task: task_id }) }),
  async execute(execution) {
    const task = SessionTasks.of(execution).get(execution.input.task_id);
    if (execution.subagent && execution.subagent.runId !== task.options.runId) {
      throw new CountersignError('not-your-task', 'A subagent can stop only the tasks that it started.');
    }
    await task.stop();
    return task.report(task.log.lastPage(shownLines));
  },
});
