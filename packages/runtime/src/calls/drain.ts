import { setTimeout as delay } from 'node:timers/promises';
import type { RuntimeCore } from '../runtime-core.ts';
import { loadCall } from '../store/calls.ts';
import { tellWaiters } from './carry.ts';
import { Cancellation } from './ending.ts';
import { stillOpen } from './unrecorded.ts';

/** Brings every call of this process to rest. One that waits, or has its yes but has not started, stays open. */
export async function drainCalls(runtime: RuntimeCore, graceMs: number): Promise<void> {
  runtime.closing = true;
  const sessions = [...runtime.sessions.ready.values()];
  const held = sessions.flatMap((core) => [...core.held.values()]);
  const released = Promise.all(held.map((call) => call.released));
  const grace = new AbortController();
  await Promise.race([released, delay(graceMs, undefined, grace).catch(() => {})]);
  grace.abort();
  for (const call of held) call.interrupt(new Cancellation('The runtime shut down.'));
  await released;

  const closed = stillOpen({ code: 'closed', message: 'The runtime shut down.' });
  for (const core of sessions) {
    for (const id of [...core.waiters.keys()]) {
      const record = await loadCall(core.store, core.id, id).catch(() => undefined);
      tellWaiters(core, id, record?.call.result ?? closed);
    }
  }
  await Promise.all(sessions.map((core) => core.disposeResources()));
}
