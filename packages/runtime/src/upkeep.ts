import { carry } from './calls/carry.ts';
import { expireCall } from './calls/expire.ts';
import { inBatches } from './in-batches.ts';
import type { RuntimeCore } from './runtime-core.ts';
import { callsUnderWay, expiredCalls } from './store/calls.ts';
import { applyRetention } from './store/retention.ts';

const sweepMs = 250;
const retentionMs = 3_600_000;

/** Takes over the calls of dead processes, and ends questions that have expired. */
async function sweep(runtime: RuntimeCore): Promise<void> {
  const { store, lease, sessions } = runtime;
  store.catchUp();
  const underWay = await callsUnderWay(store);
  const live = await lease.liveHolders();
  for (const { sessionId, id, holder } of underWay) {
    if (holder !== lease.holder && live.has(holder)) continue;
    const core = await sessions.find(sessionId);
    if (core && !core.held.has(id)) carry(core, id);
  }
  await inBatches(await expiredCalls(store), async ({ sessionId, id }) => {
    const core = await sessions.find(sessionId);
    if (core && !runtime.closing) await expireCall(core, id);
  });
}

async function retain(runtime: RuntimeCore): Promise<void> {
  const { retention } = runtime.settings;
  await applyRetention(runtime.store, retention);
  if (retention.checkpointsMs) await runtime.checkpoints.prune(Date.now() - retention.checkpointsMs);
}

/** Starts the work that a runtime does by the clock. Gives the function that stops it. */
export function startUpkeep(runtime: RuntimeCore): () => Promise<void> {
  function every(intervalMs: number, what: string, work: () => Promise<void>): () => Promise<void> {
    let timer: NodeJS.Timeout;
    let failing = false;
    let running: Promise<void>;
    const run = (): void => {
      running = runtime.inBackground(what, async () => {
        try {
          await work();
          failing = false;
        } catch (error) {
          // A database that is down is reported once, not four times a second.
          if (failing) return;
          failing = true;
          throw error;
        } finally {
          timer = setTimeout(run, intervalMs).unref();
        }
      });
    };
    run();
    return async () => {
      await running;
      clearTimeout(timer);
    };
  }

  const oftenMs = Math.min(sweepMs, runtime.settings.leaseMs / 3);
  const stops = [
    // On its own, so that a long sweep cannot let it lapse.
    every(oftenMs, 'Renewing the lease', () => runtime.lease.renew()),
    every(oftenMs, 'Upkeep', () => sweep(runtime)),
    every(retentionMs, 'Retention', () => retain(runtime)),
  ];
  return async () => void (await Promise.all(stops.map((stop) => stop())));
}
