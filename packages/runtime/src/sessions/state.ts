import { type Actor, modeSchema } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import { parse } from '../parse.ts';
import { checkValue, saveValue } from '../store/scopes.ts';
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

/** Set in a session, these would hide the runtime's own. */
const reservedKeys = new Set(['panic', 'hostMode', 'modeChosenOver']);

/** A private copy of a value that a host or a tool wants to set, or an error that says why it cannot. */
export function checkState(key: string, value: unknown): unknown {
  if (reservedKeys.has(key))
    throw new CountersignError('invalid-input', `The state key ${key} is the runtime's own.`);
  return key === 'mode' ? parse(modeSchema, value, 'invalid-mode', 'The mode') : checkValue(key, value);
}

export async function setState(core: SessionCore, key: string, given: unknown, by?: Actor): Promise<void> {
  const value = checkState(key, given);
  await core.store.commit((tx) => saveState(tx, core, key, value, by));
}
