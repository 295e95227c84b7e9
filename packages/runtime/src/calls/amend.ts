import { mkdir, rmdir } from 'node:fs/promises';
import type { Hunk } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import type { Ledger } from '../store/calls.ts';
import { withContents } from '../store/contents.ts';
import { truncate } from '../tools/truncate.ts';
import type { FileChange } from '../workspace/file-change.ts';
import { displayPath } from '../workspace/paths.ts';
import { outlinedFiles } from './ask.ts';
import type { HeldCall } from './held-call.ts';
import { type CallPlan, completePlan, planCall } from './plan.ts';

type Signature = NonNullable<Ledger['answer']>;

const maxNoteBytes = 20_000;
const cutAdvice = 'Read the result to see the rest.';

/** Each list has a share of its own, so that a long one cannot push what follows out of the agent's text. */
const listOf = (items: string[]): string =>
  truncate(items.join('; ') || 'none', `There are ${items.length} in all.`, maxNoteBytes / 2);

export const isAmended = ({ hunks, trial, input }: Signature): boolean =>
  hunks !== undefined || trial !== undefined || input !== undefined;

const describeHunk = (path: string, hunk?: Hunk): string =>
  hunk ? `${path} @@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@` : path;

async function describeChoice(held: HeldCall, changes: FileChange[], chosen: number[]): Promise<string> {
  const all = (await outlinedFiles(held.core, changes)).flatMap(({ path, hunks }) =>
    hunks?.length ? hunks.map((hunk) => describeHunk(path, hunk)) : describeHunk(path),
  );
  const taken = new Set(chosen);
  const list = (applied: boolean): string => listOf(all.filter((_, index) => taken.has(index) === applied));
  return `The person allowed ${taken.size} of ${all.length} hunks. Applied: ${list(true)}. Not applied: ${list(false)}.`;
}

/** The changes of a trial run, as a plan that writes them and runs nothing. */
async function trialPlan(held: HeldCall, plan: CallPlan, whole: boolean): Promise<CallPlan> {
  const { core } = held;
  const { ledger } = held.record;
  if (!ledger.trial) throw new CountersignError('not-found', 'The trial run is gone. Make the call again.');
  const { output, exitCode } = ledger.trial;
  const { made = [], removed = [] } = (whole && ledger.trial.folders) || {};
  const tool: CallPlan['tool'] = {
    ...plan.tool,
    output: undefined,
    async execute({ plan: { changes } }) {
      for (const folder of made) await mkdir(folder, { recursive: true });
      // A folder that has gained a file since the trial stays.
      for (const folder of removed.toReversed()) await rmdir(folder).catch(() => {});
      const paths = changes.map((change) => displayPath(core.workspace, change.path));
      const applied = `The person previewed the command on a copy of the workspace and applied its changes to: ${paths.length > 0 ? listOf(paths) : 'no file'}.`;
      return {
        text: `${applied} It exited with code ${exitCode}.\n${output}`,
        data: { exitCode, applied: paths },
      };
    },
  };
  const changes = await withContents(core.store, core.id, ledger.trial.changes);
  const effects = [...made, ...removed].map((path) => ({ kind: 'write' as const, path }));
  const own = { summary: plan.own.summary, effects, changes };
  return completePlan(held, { tool, input: plan.input }, own);
}

/** The plan that a person made of the one that they were shown: another input, a trial's changes, some hunks. */
export async function amend(held: HeldCall, shown: CallPlan, answer: Signature): Promise<CallPlan> {
  const { core } = held;
  if (answer.input !== undefined) {
    const input = `The person changed the input before allowing the call. The input that was used: ${JSON.stringify(answer.input)}`;
    held.changeInput(answer.input, { amendments: { input: truncate(input, cutAdvice, maxNoteBytes) } });
    return planCall(held);
  }
  const plan = answer.trial ? await trialPlan(held, shown, !answer.hunks) : shown;
  if (!answer.hunks) return plan;
  const changes = await core.diffs.chooseHunks(plan.changes, answer.hunks);
  const hunks = await describeChoice(held, plan.changes, answer.hunks);
  held.change({}, { amendments: { ...held.record.ledger.amendments, hunks } });
  return completePlan(held, plan, { ...plan.own, changes });
}
