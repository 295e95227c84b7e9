import { execFile, spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { dirname, extname, join, parse } from 'node:path';
import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { commandEnvironment } from '../../sandbox/environment.ts';
import type { Location } from '../../workspace/location.ts';
import { displayPath } from '../../workspace/paths.ts';
import { statOf } from '../../workspace/read-state.ts';
import { listFiles } from '../../workspace/ripgrep.ts';
import type { Execution, Plan, PlannedEffect, ToolContext, ToolOutput } from '../tool.ts';

const keptCharacters = 30_000;

export const kitOutputSchema = z.object({ exitCode: z.int().nullable(), output: z.string() });

/** A program of the kit, started with no shell on one file, which is its last argument. */
export interface KitCommand {
  program: string;
  flags: string[];
  file: Location;
}

/** The file that the input names, or else the only one in the workspace that has the first of these extensions. */
export async function chooseFile(
  context: ToolContext,
  written: string | undefined,
  extensions: [usual: string, ...string[]],
  access: 'read' | 'write',
): Promise<Location> {
  const location = context.locate(written ?? (await onlyFile(context, extensions[0])), access);
  if (extensions.includes(extname(location.realPath).toLowerCase()) && statOf(location.realPath)?.isFile())
    return location;
  const shown = displayPath(context.workspace, location.path);
  throw new CountersignError('not-found', `${shown} is not an existing ${extensions.join(', ')} file.`);
}

async function onlyFile({ workspace, mayRead, signal }: ToolContext, extension: string): Promise<string> {
  const batches = await Array.fromAsync(
    listFiles(workspace, ['--no-ignore', `--iglob=*${extension}`], signal),
  );
  const found = batches
    .flat()
    .filter((name) => mayRead({ path: join(workspace, name), realPath: join(workspace, name) }));
  if (found.length === 1) return found[0] as string;
  if (found.length === 0) throw new CountersignError('not-found', `The workspace has no ${extension} file.`);
  throw new CountersignError(
    'ambiguous',
    `Name one of the ${found.length} ${extension} files: ${found.sort().slice(0, 20).join(', ')}.`,
  );
}

/** Rules see it as a command, such as `msbuild *`. Windows has no sandbox, and the card says so. */
export function planKitCommand(
  workspace: string,
  work: KitCommand,
  onFile: PlannedEffect,
): Omit<Plan<KitCommand>, 'summary'> {
  const args = [...work.flags, work.file.realPath];
  const command = [work.program, ...args].map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(' ');
  const folder = { path: dirname(work.file.realPath), realPath: dirname(work.file.realPath) };
  return {
    effects: [
      { kind: 'read', ...folder, workdir: true },
      { kind: 'run', argv: [parse(work.program).name.toLowerCase(), ...args], part: 0 },
      onFile,
    ],
    preview: {
      kind: 'command',
      command,
      workdir: displayPath(workspace, folder.path),
      parts: [{ text: command }],
      sandboxed: false,
    },
    boundTo: command,
    work,
  };
}

export async function runKitCommand(
  { plan, signal, progress }: Execution<unknown, KitCommand>,
  passEnv: string[],
): Promise<ToolOutput<z.infer<typeof kitOutputSchema>>> {
  const { program, flags, file } = plan.work;
  const child = spawn(program, [...flags, file.realPath], {
    cwd: dirname(file.realPath),
    env: commandEnvironment(process.env, passEnv),
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  using _ = addAbortListener(signal, () => {
    if (process.platform !== 'win32') return child.kill();
    // Killing MSBuild alone would leave its compilers running.
    execFile(join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe'), [
      '/pid',
      `${child.pid}`,
      '/t',
      '/f',
    ]);
  });
  let tail = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      progress(text);
      tail = (tail + text).slice(-keptCharacters);
    });
  }
  const [exitCode] = await once(child, 'close');
  const output = tail.toWellFormed().replaceAll('\r\n', '\n');
  const cut = tail.length === keptCharacters ? '[Earlier output is left out.]\n' : '';
  return { text: `${cut}${output.trimEnd()}\n[Exit code ${exitCode}]`, data: { exitCode, output } };
}
