import { parse } from '../../parse.ts';
import type { Toolset } from '../toolset.ts';
import { type CommandOptions, commandOptionsSchema } from './options.ts';
import { runCommand } from './run-command.ts';
import { taskOutput } from './task-output.ts';
import { taskStop } from './task-stop.ts';

export { type CommandOptions, commandOptionsSchema };

export function commandTools(options: CommandOptions): Toolset {
  const settings = parse(commandOptionsSchema, options, 'invalid-options', 'The configuration');
  return { tools: [runCommand(settings), taskOutput, taskStop] };
}
