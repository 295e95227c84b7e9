import type { Actor } from '@countersign/protocol';
import { cancelCalls } from '../calls/cancel.ts';
import { changeRules } from './rules.ts';
import type { SessionCore } from './session-core.ts';
import { saveState } from './state.ts';

/** Cancels every open call, and stops background tasks. */
export async function stopEverything(core: SessionCore, reason: string, by: Actor): Promise<void> {
  await cancelCalls(core, () => true, reason, by).finally(() => core.resources.disposeAll());
}

export async function endSession(core: SessionCore, by: Actor): Promise<void> {
  const { rules, state } = core.scopes.session;
  // First, so that a deny rule is never gone while a call that it held back is still open.
  await stopEverything(core, 'The session ended.', by);
  await core.store.commit(async (tx) => {
    await changeRules(tx, core, 'session', { remove: [...rules.values()] }, by);
    const grants = [...state.keys()].filter((key) => key === 'mode' || key.startsWith('run:'));
    for (const key of grants) await saveState(tx, core, key, null, by);
    await saveState(tx, core, 'endedAt', Date.now());
  });
}
