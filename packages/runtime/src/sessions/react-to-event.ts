import { cancelCalls } from '../calls/cancel.ts';
import { carry } from '../calls/carry.ts';
import { reconsiderWaitingCalls } from '../calls/reconsider.ts';
import { Superseded } from '../calls/save.ts';
import type { StoredEvent } from '../store/transaction.ts';
import type { SessionCore } from './session-core.ts';

/** Moves a session's calls on. It is the same whether the event comes from this process or another. */
export function reactToEvent(core: SessionCore, { event }: StoredEvent): void {
  if (event.type === 'call') {
    const { id, status, result } = event.call;
    const held = core.held.get(id);
    if (result) core.live.end('output', id);
    if (result && held && !held.ending) held.interrupt(new Superseded());
    else if (status === 'planning' || (result && !held && core.waiters.has(id))) carry(core, id);
  } else if (event.type === 'message') {
    if (!event.message.streaming) core.live.end('text', event.message.id);
  } else if (event.type === 'rules') {
    reconsiderWaitingCalls(core);
  } else if (event.type === 'state') {
    if (/^(mode|run:.*|toolOff:.*)$/.test(event.key)) reconsiderWaitingCalls(core);
    if (event.key === 'endedAt') core.disposeResources();
    if (event.key === 'panic' && event.value)
      core.runtime.inBackground('The panic stop', () => stopEverything(core, 'panic'));
  }
}

const reasons = { panic: 'A person pressed the panic stop.', ended: 'The session ended.' };

/** Cancels every open call, and stops background tasks. */
export async function stopEverything(core: SessionCore, why: keyof typeof reasons): Promise<void> {
  await cancelCalls(core, () => true, reasons[why]);
  await core.disposeResources();
}
