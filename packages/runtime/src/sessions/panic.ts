import type { Actor, Panic } from '@countersign/protocol';
import type { RuntimeCore } from '../runtime-core.ts';
import { appendAudit } from '../store/audit.ts';
import { saveValue } from '../store/scopes.ts';
import { sessionsWithOpenCalls } from '../store/sessions.ts';
import { stopEverything } from './react-to-event.ts';
import type { SessionCore } from './session-core.ts';

/** Starts or lifts the panic stop of one session's owner, or with no session, of everyone. */
export async function setPanic(
  runtime: RuntimeCore,
  session: SessionCore | undefined,
  stopped: boolean,
  by: Actor,
): Promise<void> {
  const panic: Panic | null = stopped ? { by, at: Date.now() } : null;
  await runtime.store.commit(async (tx) => {
    await saveValue(tx, 'state', session?.scopes.always.key ?? 'runtime', 'panic', panic);
    await appendAudit(tx, {
      kind: 'mode',
      sessionId: session?.id ?? '',
      workspace: session?.workspace ?? '',
      summary: stopped ? 'Panic stop' : 'Resume after a panic stop',
      by: by.id,
    });
  });
  if (!stopped) return;
  // Open sessions stop on the event. This also reaches those that no process has open.
  for (const record of await sessionsWithOpenCalls(runtime.store)) {
    if (!session || record.owner === session.owner)
      await stopEverything(await runtime.sessions.open(record), 'panic');
  }
}
