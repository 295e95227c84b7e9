import type { Call } from '@countersign/protocol';
import { inBatches } from '../in-batches.ts';
import type { Subject } from '../policy/policy.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { openCalls } from '../store/calls.ts';
import { judgeCall } from './decide.ts';
import { hasExpired } from './expire.ts';
import { revise, save } from './save.ts';

/** A stored call, as policy sees it. A tool that this process lacks is taken to be the riskiest kind. */
export function subjectOf(core: SessionCore, call: Call, version?: string): Subject {
  const tool = core.runtime.tools.find(call.tool, version) ?? { name: call.tool, sideEffect: 'irreversible' };
  return { tool, effects: call.effects ?? [] };
}

function settles(core: SessionCore, call: Call): boolean {
  if (!call.approval || !core.runtime.tools.find(call.tool)) return false;
  const { verdict } = judgeCall(core, call, subjectOf(core, call));
  return verdict === 'deny' ? !core.state('panic') : verdict === 'allow' && !call.approval.quorum;
}

function free(core: SessionCore, id: string): Promise<void> {
  return revise(core, id, async (record) => {
    if (!record || hasExpired(record) || !settles(core, record.call)) return;
    await save(core, { ...record, call: { ...record.call, status: 'planning', approval: undefined } });
  });
}

function reconsider(core: SessionCore, work: () => Promise<void>): void {
  if (core.runtime.closing) return;
  const settle = core.unsettled.begin();
  core.runtime.inBackground('Applying new rules to waiting calls', work).then(settle);
}

/** Sends a waiting call down its path again if it no longer needs a person. */
export function reconsiderCall(core: SessionCore, id: string): void {
  reconsider(core, () => free(core, id));
}

export function reconsiderWaitingCalls(core: SessionCore): void {
  if (core.scopes.session.waiting.size === 0) return;
  reconsider(core, async () => {
    await inBatches<Call, unknown>(
      await openCalls(core.store, core.id),
      (call) => settles(core, call) && free(core, call.id),
    );
  });
}
