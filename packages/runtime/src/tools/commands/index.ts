import type { Toolset } from '../toolset.ts';
import type { CommandSettings } from './options.ts';
import { runCommand } from './run-command.ts';
import { taskOutput } from './task-output.ts';
import { taskStop } from './task-stop.ts';

export { commandOptionsSchema } from './options.ts';

export function commandTools(settings: CommandSettings): Toolset {
  return { tools: [runCommand(settings), taskOutput, taskStop] };
}
