import type { Panic, SessionEvent } from '@countersign/protocol';
import { carry } from '../calls/carry.ts';
import { reconsiderWaitingCalls } from '../calls/reconsider.ts';
import { Superseded } from '../calls/save.ts';
import { stopTrial } from '../calls/trial.ts';
import { stopForPanic } from './panic.ts';
import { changesPolicy } from './scope.ts';
import type { SessionCore } from './session-core.ts';

/** Moves a session's calls on. It is the same whether the event comes from this process or another. */
export function reactToEvent(core: SessionCore, event: SessionEvent): void {
  if (changesPolicy(event)) reconsiderWaitingCalls(core);
  if (event.type === 'call') {
    const { id, status, result } = event.call;
    const held = core.held.get(id);
    if (status !== 'waiting') stopTrial(core, id);
    if (result) core.live.end('output', id);
    if (result && held && !held.ending) held.interrupt(new Superseded());
    else if (status === 'planning' || (result && !held && core.waiters.has(id))) carry(core, id);
  } else if (event.type === 'message') {
    if (!event.message.streaming) core.live.end('text', event.message.id);
  } else if (event.type === 'state') {
    if (event.key === 'endedAt') core.resources.disposeAll();
    if (event.key === 'panic' && event.value) {
      const { by } = event.value as Panic;
      core.runtime.inBackground('The panic stop', () => stopForPanic(core, by));
    }
  }
}
