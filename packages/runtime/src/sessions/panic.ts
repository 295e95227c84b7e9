import type { Actor, Panic } from '@countersign/protocol';
import { inBatches } from '../in-batches.ts';
import type { RuntimeCore } from '../runtime-core.ts';
import { appendAudit } from '../store/audit.ts';
import { saveValue } from '../store/scopes.ts';
import { sessionsWithOpenCalls } from '../store/sessions.ts';
import { stopEverything } from './end-session.ts';
import type { SessionCore } from './session-core.ts';

export const stopForPanic = (core: SessionCore, by: Actor): Promise<void> =>
  stopEverything(core, 'A person pressed the panic stop.', by);

/** Starts or lifts the panic stop of one session's owner, or with no session, of everyone. */
export async function setPanic(
  runtime: RuntimeCore,
  session: SessionCore | undefined,
  stopped: boolean,
  by: Actor,
): Promise<void> {
  const { store, sessions } = runtime;
  const panic: Panic | null = stopped ? { by, at: Date.now() } : null;
  const saved = store.commit(async (tx) => {
    await saveValue(tx, 'state', session?.scopes.always.key ?? 'runtime', 'panic', panic);
    await appendAudit(tx, {
      kind: 'mode',
      sessionId: session?.id ?? '',
      owner: session?.owner ?? '',
      workspace: session?.workspace ?? '',
      summary: stopped ? 'Panic stop' : 'Resume after a panic stop',
      by: by.id,
    });
  });
  if (!stopped) return saved;

  const reached = ({ owner }: { owner: string }): boolean => !session || owner === session.owner;
  // What runs here stops at once, even if the store is slow or down.
  const here = sessions.inMemory().filter(reached);
  await Promise.all([saved, ...here.map((core) => stopForPanic(core, by))]);
  // Other processes stop on the event. This also reaches the sessions that none of them has open.
  await inBatches((await sessionsWithOpenCalls(store)).filter(reached), async (record) =>
    stopForPanic(await sessions.open(record), by),
  );
}
