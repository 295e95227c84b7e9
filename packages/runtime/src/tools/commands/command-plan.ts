import type { Effect } from '@countersign/protocol';
import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { analyseCommand } from '../../shell/analyse.ts';
import { displayPath } from '../../workspace/paths.ts';
import { statOf } from '../../workspace/read-state.ts';
import type { Plan, ToolContext } from '../tool.ts';

const defaultTimeoutMs = 30_000;
const maxTimeoutMs = 300_000;
/** The call's own deadline comes later than the command's, so that the model gets the output so far. */
const timeToReportMs = 30_000;
/** Linux takes 128 KiB in one argument. */
const maxCommandBytes = 120_000;
const summaryLength = 200;

export const commandInputSchema = z.object({
  command: z
    .string()
    .regex(/\S/, 'The command is empty')
    .refine((command) => !command.includes('\0') && command.isWellFormed(), 'A command is text, with no NUL')
    .refine(
      (command) => Buffer.byteLength(command) <= maxCommandBytes,
      `A command has at most ${maxCommandBytes} bytes. Write a longer script to a file`,
    )
    .describe('A Bash command line'),
  workdir: z.string().optional().describe('The folder to run it in. Defaults to the workspace'),
  timeout_ms: z
    .int()
    .min(1)
    .max(maxTimeoutMs)
    .optional()
    .describe('When to end it. Defaults to 30,000, or to no limit in the background'),
  background: z.boolean().optional().describe('Return a task id at once, and leave it running'),
  network: z.boolean().optional().describe('Let it use the network from the sandbox. Asks the user'),
  unsandboxed: z.boolean().optional().describe('Run it outside the sandbox, with full access. Asks the user'),
});
export type CommandInput = z.output<typeof commandInputSchema>;

export interface CommandWork {
  workdir: string;
  timeoutMs?: number;
  /** Left out when the command will run with the user's full access. */
  sandbox?: Sandbox;
  /** Files that the verdict left out on the promise that the sandbox hides them. */
  hidden: string[];
  usesGit: boolean;
}

function firstLine(command: string): string {
  const [line = '', ...more] = command.trim().split('\n', 2);
  return more.length > 0 || line.length > summaryLength
    ? `${line.slice(0, summaryLength).toWellFormed()} …`
    : line;
}

export async function planCommand(
  input: CommandInput,
  context: ToolContext,
  available: Sandbox | undefined,
): Promise<Plan<CommandWork>> {
  const { command, background = false, network = false, unsandboxed = false } = input;
  const { workspace, standsOut } = context;
  const workdir = context.locate(input.workdir ?? '.', 'read');
  const sandbox = unsandboxed ? undefined : available;
  const { effects, parts, hidden } = await analyseCommand(command, {
    workdir,
    workspace,
    standsOut,
    sandboxed: sandbox !== undefined && !network,
  });
  const escalations = Object.entries({ network, unsandboxed }).flatMap(([name, asked]): Effect[] =>
    asked ? [{ kind: 'custom', name, escalation: true }] : [],
  );
  const timeoutMs = input.timeout_ms ?? (background ? undefined : defaultTimeoutMs);
  const shown = { command: firstLine(command) };
  return {
    summary: background
      ? say('command.start', 'Run {command} in the background', shown)
      : say('command.run', 'Run {command}', shown),
    effects: [...effects, ...escalations],
    preview: {
      kind: 'command',
      command,
      workdir: displayPath(workspace, workdir.realPath),
      parts,
      sandboxed: sandbox !== undefined,
      network,
      background,
    },
    // A yes to a sandboxed command must not run it with full access after a restart without the sandbox.
    boundTo: sandbox ? 'sandboxed' : 'full access',
    timeoutMs: (timeoutMs ?? 0) + timeToReportMs,
    work: { workdir: workdir.realPath, timeoutMs, sandbox, hidden, usesGit: /\bgit\b/.test(command) },
  };
}

export function checkWorkdir(workspace: string, workdir: string): void {
  if (statOf(workdir)?.isDirectory()) return;
  throw new CountersignError(
    'not-a-folder',
    `The workdir ${displayPath(workspace, workdir)} is not a folder. Make it first, or name another.`,
  );
}
