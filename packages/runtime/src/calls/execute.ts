import type { Decision } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import { looksOnly } from '../policy/judge.ts';
import { saveContents, withoutContents } from '../store/contents.ts';
import { isStoreFailure } from '../store/store.ts';
import type { Continuation, Execution, ToolContext, ToolOutput } from '../tools/tool.ts';
import { writeChanges } from '../workspace/writer.ts';
import type { Ruling } from './decide.ts';
import { auditFields, type Ending, failure, planFields } from './ending.ts';
import type { HeldCall } from './held-call.ts';
import { acceptInput } from './input.ts';
import { acceptOutput, boundData } from './output.ts';
import type { CallPlan } from './plan.ts';
import { Superseded } from './save.ts';
import { toolScope } from './tool-context.ts';

/** A call that only looks has no effect to repeat, so it is recorded as started only if it takes this long. */
const lookingGraceMs = 100;
const lockTimeoutMs = 600_000;
const outputTailChars = 8000;

export function executionOf(
  held: HeldCall,
  plan: CallPlan,
  context: ToolContext,
  readOnly: boolean,
): Execution<unknown, unknown> {
  const { id } = held.record.call;
  return {
    ...context,
    input: plan.input,
    plan: { ...plan.own, work: plan.own.work, changes: plan.changes },
    readOnly,
    progress(text) {
      if (!held.ending && !held.interruption)
        held.core.live.write({ type: 'output', id, text: String(text) });
    },
  };
}

/** A call that goes round again keeps its locks, so its second plan cannot be overtaken in turn. */
async function lockPaths(held: HeldCall, plan: CallPlan): Promise<void> {
  const paths = plan.changes.flatMap(({ realPath, from }) => (from ? [realPath, from.realPath] : realPath));
  if (paths.every((path) => held.lock?.paths.includes(path))) return;
  held.lock?.release();
  const { acquired, release } = held.core.runtime.locks.request(paths);
  held.lock = { paths, release };
  await held.guard(acquired, lockTimeoutMs);
}

function recordLate(held: HeldCall, work: Promise<unknown>): void {
  const { core } = held;
  // A tool that gives up on the signal rejects, and that is no result.
  const record = (): Promise<void> =>
    core.runtime.inBackground('Recording a late result', () =>
      core.store.commit((tx) =>
        core.audit(tx, { kind: 'late', ...auditFields(held.record.call), outcome: 'done' }),
      ),
    );
  work.then(record, () => {});
}

function failureOf(held: HeldCall, error: unknown): Ending {
  const ending = failure(error);
  try {
    ending.data = boundData(ending.data, held.core.runtime.settings.limits);
  } catch {
    ending.data = undefined;
  }
  if (error !== held.interruption) return ending;
  const output = held.core.live.end('output', held.record.call.id).slice(-outputTailChars);
  const text = `${ending.text} It had started, so check what it did before you repeat it.`;
  return { ...ending, text: output ? `${text} Its last output:\n${output}` : text };
}

/** Records "started" and carries the plan out. Gives no ending when the call must go round its path again. */
export async function execute(held: HeldCall, plan: CallPlan, ruling: Ruling): Promise<Ending | undefined> {
  const { core } = held;
  const { cache, checkpoints, settings } = core.runtime;
  const { tool, changes } = plan;
  const { context, saveValues } = toolScope(held, tool, plan.effects);
  const { answer } = held.record.ledger;
  const looking = (tool.sideEffect === 'none' || tool.sideEffect === 'read') && plan.effects.every(looksOnly);

  // A person's decision was recorded with their answer. A rule's is recorded with the next save.
  let decision: Decision | undefined = answer
    ? undefined
    : { verdict: 'allow', because: ruling.because, at: Date.now() };
  const { wouldHaveBeen } = ruling;
  const start = (): Promise<void> => {
    const row = decision && { ...auditFields(held.record.call), wouldHaveBeen, outcome: 'started' };
    decision = undefined;
    return held.save(async (tx) => {
      if (row) await core.audit(tx, { kind: 'decision', ...row });
      await saveContents(tx, core.id, changes);
      await watch?.record(tx);
    });
  };

  await lockPaths(held, plan);
  const { id: callId } = held.record.call;
  const followed = { callId, ...plan, readOnly: ruling.readOnly };
  const watch = looking ? undefined : await checkpoints.follow(core, followed);
  const signed = answer && held.record.call.digest === plan.digest;
  held.change(
    { ...(!signed && planFields(plan, ruling)), status: 'running', ...(decision && { decision }) },
    { startedAt: Date.now(), changes: changes.length > 0 ? changes.map(withoutContents) : undefined },
  );
  const slow = looking
    ? setTimeout(() => start().catch((error) => held.interrupt(error)), lookingGraceMs)
    : undefined;

  let undoable = false;
  let writing: Promise<void> | undefined;
  let cached: true | undefined;
  async function run(): Promise<ToolOutput | Continuation<unknown>> {
    const execution = executionOf(held, plan, context, ruling.readOnly);
    if (looking) return cache.through(core, plan, execution, () => (cached = true));
    try {
      if (changes.length > 0) writing = writeChanges(changes);
      await writing;
      return await tool.execute(execution);
    } finally {
      undoable = (await watch?.end()) ?? false;
    }
  }

  try {
    if (!looking && !held.interruption) await start();
    if (held.interruption) throw held.interruption;
  } catch (error) {
    clearTimeout(slow);
    await watch?.end();
    throw error;
  }
  held.settle();

  let ending: Ending;
  const work = run();
  try {
    const output = await held.guard(work, plan.own.timeoutMs ?? tool.timeoutMs);
    if (typeof output === 'object' && output !== null && 'continueWith' in output) {
      held.change({ input: acceptInput(output.continueWith, settings.limits) }, { answer: undefined });
      if (decision) await start();
      return undefined;
    }
    ending = { ...acceptOutput(tool, output, settings.limits), cached, alongside: saveValues };
  } catch (error) {
    if (error === held.interruption) recordLate(held, work);
    if (error instanceof Superseded || (error === held.interruption && isStoreFailure(error))) throw error;
    if (error instanceof CountersignError && error.code === 'stale-plan') {
      // Nothing was written, and no yes holds for files that are no longer as they were shown.
      if (answer) held.change({}, { answer: { digest: '' } });
      return undefined;
    }
    ending = failureOf(held, error);
    // The locks must outlast a write that is under way.
    await writing?.catch(() => {});
  } finally {
    clearTimeout(slow);
  }
  return { ...ending, decision, wouldHaveBeen, undo: undoable ? 'available' : undefined };
}
