import { CountersignError } from '../countersign-error.ts';
import type { Continuation, Execution, ToolContext, ToolOutput } from '../tools/tool.ts';
import { writeChanges } from '../workspace/writer.ts';
import type { Ruling } from './decide.ts';
import { auditFields, cutShort, type Ending, failure } from './ending.ts';
import type { HeldCall } from './held-call.ts';
import { acceptOutput } from './output.ts';
import type { CallPlan } from './plan.ts';
import { Superseded } from './save.ts';
import type { Run } from './start.ts';
import { toolScope } from './tool-context.ts';

type Output = ToolOutput | Continuation<unknown>;

const outputTailChars = 8000;

const isContinuation = (output: Output): output is Continuation<unknown> =>
  typeof output === 'object' && output !== null && 'continueWith' in output;

export function executionOf(
  held: HeldCall,
  plan: CallPlan,
  context: ToolContext,
  readOnly: boolean,
): Execution<unknown, unknown> {
  const { id } = held.record.call;
  return Object.assign(context, {
    input: plan.input,
    plan: { ...plan.own, work: plan.own.work, changes: plan.changes },
    readOnly,
    progress(text: string) {
      if (!held.ending && !held.interruption)
        held.core.live.write({ type: 'output', id, text: String(text) });
    },
  });
}

/** Waits for the tool until its deadline. A result that comes after the end is recorded, and changes nothing. */
async function inTime(held: HeldCall, plan: CallPlan, work: Promise<Output>): Promise<Output> {
  const { core } = held;
  try {
    return await held.guard(work, plan.own.timeoutMs ?? plan.tool.timeoutMs);
  } catch (error) {
    const late = { kind: 'late', ...auditFields(held.record.call), outcome: 'done' } as const;
    const record = (): Promise<void> =>
      core.runtime.inBackground('Recording a late result', async () => {
        await held.released;
        await core.store.commit((tx) => core.audit(tx, late));
      });
    // A tool that gives up on its signal rejects, and that is no result.
    work.then(record, () => {});
    throw error;
  }
}

/** Says whether the plan's changes landed. They do not if a file is no longer as the plan has it. */
async function write({ changes }: CallPlan): Promise<boolean> {
  try {
    // A write is short and all or nothing, so it is never abandoned half way.
    await writeChanges(changes);
    return true;
  } catch (error) {
    if (error instanceof CountersignError && error.code === 'stale-plan') return false;
    throw error;
  }
}

/** Carries out a plan that has started. Gives no ending when the call must go round its path again. */
export async function execute(
  held: HeldCall,
  plan: CallPlan,
  ruling: Ruling,
  run: Run,
): Promise<Ending | undefined> {
  const { core } = held;
  const { tool } = plan;
  const { context, saveValues } = toolScope(held, tool, plan.effects);
  let written = false;
  let work: Promise<Output> | undefined;
  let cached: true | undefined;
  let ending: Ending | undefined;
  try {
    written = plan.changes.length === 0 || Boolean(plan.own.external) || (await write(plan));
    if (written) {
      held.begun = true;
      const execution = executionOf(held, plan, context, ruling.readOnly);
      work = core.runtime.cache.through(core, plan, execution, () => (cached = true));
      const output = await inTime(held, plan, work);
      if (isContinuation(output)) held.changeInput(output.continueWith, { answer: undefined });
      else
        ending = {
          ...acceptOutput(tool, output, core.runtime.settings.limits),
          cached,
          alongside: saveValues,
        };
    } else if (held.record.ledger.answer) {
      // No yes holds for files that are no longer as they were shown.
      held.change({}, { answer: { digest: '', signedBy: [] } });
    }
  } catch (error) {
    if (error instanceof Superseded) throw error;
    const lastOutput = (): string => core.live.end('output', held.record.call.id).slice(-outputTailChars);
    ending = error === held.interruption ? cutShort(error, lastOutput()) : failure(error);
  } finally {
    const undoable = await run.end(written, held.interruption && work);
    if (undoable && ending) ending.undo = 'available';
  }
  if (!ending && held.unaudited) await held.save();
  return ending;
}
