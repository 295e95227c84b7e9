import { CountersignError } from '../../countersign-error.ts';
import { findSandbox, type SandboxSearch } from '../../sandbox/find-sandbox.ts';
import { hiddenAdvice, sandboxAdvice } from '../../sandbox/refusals.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool, ToolOutput } from '../tool.ts';
import { type CommandExecution, confinedLaunch, plainLaunch } from './command-launch.ts';
import { type CommandInput, commandInputSchema, planCommand } from './command-plan.ts';
import type { CommandSettings } from './options.ts';
import { PacedOutput } from './paced-output.ts';
import { SessionTasks } from './session-tasks.ts';
import { type TaskData, type TaskOptions, taskDataSchema } from './task.ts';
import { trialRun } from './trial-run.ts';

const guide = `Use run_command to build, test and use Git. To read, search or edit files, use the file tools.
Each command starts a new Bash: cd and variables do not carry over, so pass workdir. There is no input and no terminal, so pass flags such as --yes and -m.
What a command leaves running ends with it. Start a server or a watcher with background: true instead of &.
Write plain commands. A program or file that is named by a variable always needs the user's yes.
Commands may run in a sandbox, with no network and writes only to the workspace and /tmp. Set network: true to install or fetch. Set unsandboxed: true only after the sandbox has refused something that is needed.`;

async function execute(
  execution: CommandExecution,
  settings: CommandSettings,
): Promise<ToolOutput<TaskData>> {
  const { input, signal, progress, subagent } = execution;
  const { sandbox, timeoutMs, hidden } = execution.plan.work;
  const tasks = SessionTasks.of(execution);
  const plain = plainLaunch(execution, settings);
  const confined = sandbox && (await confinedLaunch(execution, sandbox, plain));
  const launch = confined?.launch ?? plain;
  const options: TaskOptions = {
    background: input.background === true,
    timeoutMs,
    runId: subagent?.runId,
    release: confined?.release,
    advise:
      sandbox &&
      ((output, exitCode) => [
        hiddenAdvice(hidden.length),
        sandboxAdvice(output, exitCode, input.network === true),
      ]),
  };
  if (options.background) {
    const { data } = tasks.start(launch, options, signal).report();
    return {
      text: `Started task ${data.taskId}. Read it with task_output, and end it with task_stop.`,
      data,
    };
  }
  using card = new PacedOutput(progress);
  const task = await tasks.run(launch, { ...options, onOutput: (bytes) => card.write(bytes) }, signal);
  const { text, data } = task.report();
  if (task.state === 'timed-out') throw new CountersignError('timed-out', text, { data });
  return { text, data };
}

export function runCommand(settings: CommandSettings): Tool {
  let search: Promise<SandboxSearch> | undefined;

  async function sandboxFor({ unsandboxed }: CommandInput, dataDir: string): Promise<Sandbox | undefined> {
    if (unsandboxed && settings.sandbox === 'required') {
      throw new CountersignError(
        'sandbox-required',
        'The host requires a sandbox for every command. Leave out unsandboxed, or ask the user to run it.',
      );
    }
    if (settings.sandbox === 'off') return undefined;
    search ??= findSandbox(dataDir);
    const found = await search;
    if (found.sandbox || settings.sandbox === 'auto') return found.sandbox;
    throw new CountersignError(
      'sandbox-required',
      `The host requires a sandbox for commands, and ${found.reason}. Tell the user.`,
    );
  }

  return defineTool({
    name: 'run_command',
    description: 'Run a Bash command, and get its output and its exit code.',
    guide,
    sideEffect: 'external',
    input: commandInputSchema,
    output: taskDataSchema,
    plan: async (input, context) => planCommand(input, context, await sandboxFor(input, context.dataDir)),
    execute: (execution) => execute(execution, settings),
    trial: {
      available: ({ work, preview }) =>
        work?.sandbox?.overlays === true && preview?.kind === 'command' && !preview.background,
      run: (execution) =>
        trialRun(execution, execution.plan.work.sandbox as Sandbox, plainLaunch(execution, settings)),
    },
  });
}
