import type { Call } from '@countersign/protocol';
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

/** Sends the waiting calls that no longer need a person down their path again. */
export function reconsiderWaitingCalls(core: SessionCore): void {
  if (core.runtime.closing) return;
  const settle = core.unsettled.begin();
  const free = (id: string): Promise<void> =>
    revise(core, id, async (record) => {
      if (!record || hasExpired(record) || !settles(core, record.call)) return;
      await save(core, { ...record, call: { ...record.call, status: 'planning', approval: undefined } });
    });
  core.runtime
    .inBackground('Applying new rules to waiting calls', async () => {
      const settled = (await openCalls(core.store, core.id)).filter((call) => settles(core, call));
      await Promise.all(settled.map((call) => free(call.id)));
    })
    .then(settle);
}
