import { chmodSync, mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../countersign-error.ts';
import { makeOverlay } from '../../sandbox/bubblewrap.ts';
import { overlayChanges } from '../../sandbox/overlay-changes.ts';
import { metRefusal } from '../../sandbox/refusals.ts';
import { runScript } from '../../sandbox/run-script.ts';
import type { Launch, Sandbox } from '../../sandbox/sandbox.ts';
import { removeScratch } from '../../sandbox/scratch-folder.ts';
import type { TrialRun } from '../tool.ts';
import { type CommandExecution, confinedLaunch } from './command-launch.ts';
import { PacedOutput } from './paced-output.ts';
import { SessionTasks } from './session-tasks.ts';
import type { Task } from './task.ts';

const printGone = `while IFS= read -r -d '' path; do [[ -e $path || -L $path ]] || printf '%s\\0' "$path"; done`;

function whyIncomplete(task: Task, output: string, network = false): string | undefined {
  if (task.exitCode === null) return 'The command did not finish.';
  if (network) return 'The command asks for the network, and a preview has none.';
  if (metRefusal(output)) return 'The command was refused something that a real run might be allowed.';
  return undefined;
}

/** Runs a command on a throw-away overlay of the workspace, and reads what it changed there. */
export async function trialRun(
  execution: CommandExecution,
  sandbox: Sandbox,
  plain: Launch,
): Promise<TrialRun> {
  const { workspace, signal, input, plan } = execution;
  const tasks = SessionTasks.of(execution);
  const folder = mkdtempSync(join(tasks.folder, 'trial-'));
  try {
    const overlay = makeOverlay(folder);
    // The upper folder stands for the workspace itself.
    chmodSync(overlay.upper, statSync(workspace).mode);
    const startedAt = statSync(overlay.upper).ctimeMs;
    const { launch, confinement } = await confinedLaunch(execution, sandbox, plain, overlay);
    using card = new PacedOutput(execution.progress);
    const onOutput = (bytes: Buffer): void => card.write(bytes);
    const task = await tasks.run(
      launch,
      { background: false, timeoutMs: plan.work.timeoutMs, onOutput },
      signal,
    );
    const { text, first, totalLines } = task.log.lastPage();
    // The agent may learn this output only if the person applies the changes.
    tasks.forget(task);
    const output =
      first > 1 ? `[The first ${first - 1} of ${totalLines} lines are left out.]\n${text}` : text;
    const ran = { output, exitCode: task.exitCode };

    async function findGone(paths: string[]): Promise<string[]> {
      const look: Launch = { argv: [plain.argv[0], '--norc', '-c', printGone], cwd: workspace, env: {} };
      const confined = await sandbox.confine(look, { ...confinement, locked: [], hidden: [] });
      return (await runScript(confined, { input: `${paths.join('\0')}\0` })).split('\0').slice(0, -1);
    }
    return await overlayChanges(workspace, overlay.upper, startedAt, findGone).then(
      (found) => ({
        ...ran,
        ...found,
        incomplete: found.incomplete ?? whyIncomplete(task, output, input.network),
      }),
      (error: unknown) => ({ ...ran, changes: [], incomplete: messageOf(error) }),
    );
  } finally {
    await removeScratch(folder);
  }
}
