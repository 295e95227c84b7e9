import { setTimeout as delay } from 'node:timers/promises';
import { inBatches } from '../in-batches.ts';
import type { RuntimeCore } from '../runtime-core.ts';
import { loadCall } from '../store/calls.ts';
import { Shutdown } from './ending.ts';
import { stillOpen, unrecorded } from './unrecorded.ts';

/** Brings every call of this process to rest. One that waits, or has its yes but has not started, stays open. */
export async function drainCalls(runtime: RuntimeCore, graceMs: number): Promise<void> {
  runtime.closing = true;
  const sessions = runtime.sessions.inMemory();
  const held = sessions.flatMap((core) => [...core.held.values()]);
  const released = Promise.all(held.map((call) => call.released));
  const grace = new AbortController();
  await Promise.race([released, delay(graceMs, undefined, grace).catch(() => {})]);
  grace.abort();
  for (const call of held) call.interrupt(new Shutdown());
  await released;

  const closed = { code: 'closed', message: new Shutdown().message, retryable: true };
  const awaited = sessions.flatMap((core) => core.waiters.callIds().map((id) => ({ core, id })));
  await inBatches(awaited, async ({ core, id }) => {
    const record = await loadCall(core.store, core.id, id).catch(() => null);
    core.waiters.tell(id, record?.call.result ?? (record === undefined ? unrecorded : stillOpen)(closed));
  });
  await Promise.all(sessions.map((core) => core.resources.disposeAll()));
}
