import { CountersignError } from '../countersign-error.ts';
import { looksOnly } from '../policy/judge.ts';
import type { Continuation, Execution, ToolContext, ToolOutput } from '../tools/tool.ts';
import { writeChanges } from '../workspace/writer.ts';
import type { Ruling } from './decide.ts';
import { auditFields, type Ending, failure } from './ending.ts';
import type { HeldCall } from './held-call.ts';
import { acceptInput } from './input.ts';
import { acceptOutput, boundData } from './output.ts';
import type { CallPlan } from './plan.ts';
import { isSaveFailure } from './save.ts';
import { start, startLooking } from './start.ts';
import { toolScope } from './tool-context.ts';

type Output = ToolOutput | Continuation<unknown>;

const outputTailChars = 8000;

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

async function look(
  held: HeldCall,
  plan: CallPlan,
  ruling: Ruling,
  execution: Execution<unknown, unknown>,
  facts: Partial<Ending>,
): Promise<Output> {
  const timer = await startLooking(held, plan, ruling);
  try {
    if (held.interruption) throw held.interruption;
    const onHit = (): void => void Object.assign(facts, { cached: true });
    return await inTime(held, plan, held.core.runtime.cache.through(held.core, plan, execution, onHit));
  } finally {
    clearTimeout(timer);
  }
}

async function act(
  held: HeldCall,
  plan: CallPlan,
  ruling: Ruling,
  execution: Execution<unknown, unknown>,
  facts: Partial<Ending>,
): Promise<Output> {
  const watch = await start(held, plan, ruling);
  let written = false;
  try {
    if (held.interruption) throw held.interruption;
    // A write is short and all or nothing, so it is never abandoned half way.
    if (plan.changes.length > 0 && !plan.own.external) await writeChanges(plan.changes);
    written = true;
    return await inTime(held, plan, (async () => plan.tool.execute(execution))());
  } finally {
    if (await watch?.end(written)) facts.undo = 'available';
  }
}

function failureOf(held: HeldCall, error: unknown): Ending {
  const ending = failure(error);
  try {
    ending.data = boundData(ending.data, held.core.runtime.settings.limits);
  } catch {
    ending.data = undefined;
  }
  if (error !== held.interruption || held.record.call.status !== 'running') return ending;
  const output = held.core.live.end('output', held.record.call.id).slice(-outputTailChars);
  const text = `${ending.text} It had started, so check what it did before you repeat it.`;
  return { ...ending, text: output ? `${text} Its last output:\n${output}` : text };
}

/** Records "started" and carries the plan out. Gives no ending when the call must go round its path again. */
export async function execute(held: HeldCall, plan: CallPlan, ruling: Ruling): Promise<Ending | undefined> {
  const { tool } = plan;
  const { limits } = held.core.runtime.settings;
  const { context, saveValues } = toolScope(held, tool, plan.effects);
  const looking = (tool.sideEffect === 'none' || tool.sideEffect === 'read') && plan.effects.every(looksOnly);
  const facts: Partial<Ending> = {};
  try {
    const execution = executionOf(held, plan, context, ruling.readOnly);
    const output = await (looking ? look : act)(held, plan, ruling, execution, facts);
    if (typeof output !== 'object' || output === null || !('continueWith' in output)) {
      return { ...acceptOutput(tool, output, limits), ...facts, alongside: saveValues };
    }
    if (held.unaudited) await held.save();
    held.change({ input: acceptInput(output.continueWith, limits) }, { answer: undefined });
  } catch (error) {
    if (isSaveFailure(error)) throw error;
    if (!(error instanceof CountersignError && error.code === 'stale-plan'))
      return { ...failureOf(held, error), ...facts };
    // Nothing was written, and no yes holds for files that are no longer as they were shown.
    if (held.record.ledger.answer) held.change({}, { answer: { digest: '' } });
  }
  return undefined;
}
