import { randomUUID } from 'node:crypto';
import type { Actor, Trial } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { loadCall } from '../store/calls.ts';
import { saveContents, withoutContents } from '../store/contents.ts';
import type { TrialRun } from '../tools/tool.ts';
import { truncate } from '../tools/truncate.ts';
import { callIdOf, outlinedFiles } from './ask.ts';
import { decide } from './decide.ts';
import { auditFields, Cancellation } from './ending.ts';
import { executionOf } from './execute.ts';
import { HeldCall } from './held-call.ts';
import { openQuestion } from './open-question.ts';
import { planCall } from './plan.ts';
import { revise, save } from './save.ts';
import { toolScope } from './tool-context.ts';

async function tryOut(held: HeldCall, approvalId: string, by: Actor): Promise<TrialRun> {
  const { core } = held;
  const { call } = held.record;
  const plan = await planCall(held);
  const { verdict, because, readOnly } = await decide(held, plan);
  if (verdict === 'deny') throw new CountersignError('denied', because.text);
  if (plan.digest !== call.digest) {
    await revise(core, call.id, (found) => {
      const { record } = openQuestion(found, approvalId);
      return save(core, { ...record, call: { ...record.call, status: 'planning', approval: undefined } });
    });
    throw new CountersignError('stale-digest', 'The call has changed, and a new question replaces this one.');
  }
  const { trial, timeoutMs } = plan.tool;
  if (!trial?.available(plan.own))
    throw new CountersignError('unavailable', 'This call cannot be previewed.');
  await core.store.commit((tx) => core.audit(tx, { kind: 'trial', ...auditFields(call), by: by.id }));
  if (held.interruption) throw held.interruption;
  const execution = executionOf(held, plan, toolScope(held, plan.tool, plan.effects).context, readOnly);
  return held.guard(trial.run(execution), plan.own.timeoutMs ?? timeoutMs);
}

const trialKey = (callId: string): string => `trial:${callId}`;

/** Stops the call's trial run, if one is under way here. */
export function stopTrial(core: SessionCore, callId: string): void {
  if (!core.resources.has(trialKey(callId))) return;
  core.resources.dispose(trialKey(callId));
  core.live.end('output', callId);
}

/** Runs a waiting call where it can change nothing, and puts what it would change on its question. */
export async function runTrial(core: SessionCore, approvalId: string, by: Actor): Promise<void> {
  const id = callIdOf(approvalId);
  const held = new HeldCall(core, openQuestion(await loadCall(core.store, core.id, id), approvalId).record);
  held.settle();
  // As a resource of the session it stops with it, and a second click finds the first one.
  const key = trialKey(id);
  if (core.resources.has(key)) throw new CountersignError('busy', 'A trial run of this call is under way.');
  core.resources.use(key, () => ({
    [Symbol.asyncDispose]: async () => held.interrupt(new Cancellation('The trial run was stopped.')),
  }));
  const { changes, exitCode, incomplete, folders, ...run } = await tryOut(held, approvalId, by).finally(
    () => {
      // One that was stopped has lost its key, and the output by now may be that of the real run.
      if (!(held.interruption instanceof Cancellation)) stopTrial(core, id);
    },
  );

  const output = truncate(run.output, 'Run the command to see all of it.');
  const trial: Trial = {
    id: randomUUID(),
    output,
    exitCode,
    incomplete,
    files: await outlinedFiles(core, changes),
  };
  await revise(core, id, async (found) => {
    const { record, terms } = openQuestion(found, approvalId);
    const call = { ...record.call, approval: { ...terms, trial } };
    const ledger = {
      ...record.ledger,
      trial: { output, exitCode, folders, changes: changes.map(withoutContents) },
    };
    await save(core, { ...record, call, ledger }, (tx) => saveContents(tx, core.id, changes));
  });
}
