import type { Result } from '@countersign/runtime';
import { type Entry, type ProposedCall, type Reply, saveEntry } from './entry.ts';
import { stopWork } from './interruption.ts';
import type { Thread } from './thread.ts';

const wroteInstead: Reply = {
  text: 'Not run: the person sent a message instead of answering. Read it, and repeat the call only if it still fits.',
  failed: true,
};
const notRun: Reply = { text: 'Not run: the turn was stopped.', failed: true };

/** A text up to this length is never left out of a prompt, and nor is a denial. */
const shortChars = 500;

const replyOf = ({ status, text, images, receipt }: Result): Reply => ({
  ...(receipt && text.length > shortChars && status !== 'denied' ? { chars: text.length } : { text }),
  failed: status !== 'done',
  hasImages: Boolean(images?.length),
});

/** The runtime closed before the call ended, so there is nothing to tell the model yet. */
const isUnfinished = ({ status, error }: Result): boolean => status === 'waiting' || error?.code === 'closed';

/** Makes the open calls of a round, all at once, and stores their replies. A call that was made before is rejoined. */
export async function makeCalls(thread: Thread, entry: Entry): Promise<void> {
  const { session, interruption, subagent, requestedBy } = thread;
  const { turnId } = entry.message;
  const open = new Map(
    entry.round?.calls.flatMap((call) => (call.reply ? [] : [[call.callId, call] as const])),
  );
  const begunAt = Date.now();
  const withdrawn = new Set<string>();
  const cancellation = new AbortController();
  const handover = Promise.withResolvers<void>();
  const superseded = (): boolean => interruption.cause === 'message' || turnId !== thread.turnId;

  async function reply(call: ProposedCall): Promise<void> {
    const { callId, tool, input } = call;
    if ((interruption.cause || superseded()) && !(await session.getCall(callId))) {
      call.reply = superseded() ? wroteInstead : notRun;
      return;
    }
    const result = await session.call(tool, input, {
      callId,
      turnId,
      subagent,
      requestedBy,
      signal: cancellation.signal,
    });
    if (isUnfinished(result)) return interruption.raise('handover');
    if (result.stop) {
      const by = (await session.getCall(callId))?.decision?.by;
      interruption.raise('stop', by);
      await stopWork(session, by);
    }
    const cancelled = result.status === 'cancelled' ? result.receipt : undefined;
    // Whoever cancels a call, or rewinds past it, does not want the model to try again. One that a shutdown
    // cancelled earlier is no reason to stop.
    if (cancelled && cancelled.endedAt >= begunAt && !withdrawn.has(callId)) interruption.raise('cancel');
    const neverRan = cancelled && !cancelled.startedAt && withdrawn.has(callId);
    call.reply = neverRan ? wroteInstead : replyOf(result);
  }

  /** A newer message takes back the questions, and lets what runs finish. A stop cancels both. */
  async function react(): Promise<void> {
    const { cause, by } = interruption;
    if (cause === 'handover') return handover.resolve();
    if (cause && cause !== 'message') {
      // The signal is for a call that is still on its way in. It would not tell the audit log who stopped it.
      await Promise.allSettled([...open.keys()].map((callId) => session.cancel(callId, { by })));
      return cancellation.abort();
    }
    if (!superseded()) return;
    const waiting = (await session.pending()).filter(
      ({ callId }) => open.has(callId) && !withdrawn.has(callId),
    );
    for (const { callId } of waiting) withdrawn.add(callId);
    await Promise.all(waiting.map(({ callId }) => session.cancel(callId)));
  }

  const reactNow = (): void => void react().catch(handover.reject);
  using listening = new DisposableStack();
  listening.defer(interruption.listen(reactNow));
  listening.defer(session.subscribe((event) => event.type === 'call' && event.call.approval && reactNow()));
  reactNow();
  await Promise.race([Promise.all([...open.values()].map(reply)), handover.promise]);
  if (interruption.cause !== 'handover') await saveEntry(session, entry);
}
