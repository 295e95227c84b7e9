import { type Actor, modeSchema } from '@countersign/protocol';
import { parse } from '../parse.ts';
import { saveValue } from '../store/scopes.ts';
import type { Transaction } from '../store/transaction.ts';
import type { SessionCore } from './session-core.ts';

/** Sets a value of the session's state. Whoever changes the mode, and by whatever way, it is audited. */
export async function saveState(
  tx: Transaction,
  core: SessionCore,
  key: string,
  value: unknown,
  by?: Actor,
): Promise<void> {
  const scope = core.scopes.session.key;
  if (key === 'mode') {
    const hostMode = core.runtime.settings.mode;
    await saveValue(tx, 'state', scope, 'modeChosenOver', hostMode);
    await core.audit(tx, { kind: 'mode', summary: `Set the mode to ${value ?? hostMode}`, by: by?.id });
  }
  await saveValue(tx, 'state', scope, key, value);
}

export async function setState(core: SessionCore, key: string, value: unknown, by?: Actor): Promise<void> {
  if (key === 'mode') parse(modeSchema, value, 'invalid-mode', 'The mode');
  await core.store.commit((tx) => saveState(tx, core, key, value, by));
}
