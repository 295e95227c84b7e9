import { CountersignError } from '../countersign-error.ts';
import { say } from '../phrase.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import type { CallRecord } from '../store/calls.ts';
import { endCall, failure } from './ending.ts';
import { revise } from './save.ts';

export const hasExpired = ({ call }: CallRecord): boolean =>
  (call.approval?.expiresAt ?? Number.POSITIVE_INFINITY) <= Date.now();

export function expireCall(core: SessionCore, id: string): Promise<void> {
  return revise(core, id, async (record) => {
    if (!record || !hasExpired(record)) return;
    const because = { step: 8, ...say('because.expired', 'Nobody answered in time.') };
    await endCall(core, record, {
      ...failure(new CountersignError('expired', 'Nobody answered in time, so nothing was run.')),
      decision: { verdict: 'deny', because, at: Date.now() },
    });
  });
}
