import { z } from 'zod';
import { say } from '../../phrase.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool } from '../tool.ts';
import { pageLines } from './output-log.ts';
import { SessionTasks } from './session-tasks.ts';
import { taskDataSchema } from './task.ts';

export const taskOutput: Tool = defineTool({
  name: 'task_output',
  description: 'Read the output and the state of a background task, or the rest of a long output.',
  guide:
    'Without an offset, task_output gives the newest lines. It returns at once and does not wait, so do other work between looks.',
  sideEffect: 'none',
  input: z.object({
    task_id: z.string().max(100).describe('The id that run_command gave'),
    offset: z.int().min(0).optional().describe('The first line to read, from 1. Without it, the last lines'),
    limit: z.int().min(1).optional().describe('How many lines. A page has at most 2,000 lines and 50 KB'),
  }),
  output: taskDataSchema,
  plan: ({ task_id }) => ({ summary: say('task.output', 'Read the output of {task}', { task: task_id }) }),
  execute(execution) {
    const { task_id, offset, limit = pageLines } = execution.input;
    const task = SessionTasks.of(execution).get(task_id);
    const lines = Math.min(limit, pageLines);
    if (offset === undefined) return task.report(task.log.lastPage(lines));
    const first = Math.max(offset, 1);
    const page = task.log.page(first, lines);
    const { text, data } = task.report(page);
    const dropped = `[Lines ${first} to ${page.first - 1} were dropped: only the start and the end of a very large output are kept.]\n`;
    return { text: page.first > first ? dropped + text : text, data };
  },
});
