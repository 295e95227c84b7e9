import { serveMcp } from '@countersign/adapters/mcp';
import { createRuntime, type Session } from '@countersign/runtime';
import { servePage } from '../serve-page.ts';
import { openBrowser } from './browser.ts';
import { type Flags, optionsInWorkspace } from './flags.ts';
import { closeOnSignal } from './shutdown.ts';

function onFirstCall(session: Session, status: 'waiting' | undefined, act: () => Promise<void>): void {
  const unsubscribe = session.subscribe((event) => {
    if (event.type !== 'call' || (status && event.call.status !== status)) return;
    unsubscribe();
    return act();
  });
}

/** Standard output carries the protocol, so all that is meant for a person goes to standard error. */
export async function mcp(flags: Flags): Promise<void> {
  const runtime = await createRuntime(await optionsInWorkspace(flags));
  const session = await runtime.openSession();
  const page = await servePage(runtime, { sessionId: session.id, port: flags.port });
  console.error(`Countersign is serving ${runtime.workspace}. Answer its questions at ${page.url}`);

  // A client starts its servers to list their tools too. With no title, such a session stays out of the page's list.
  onFirstCall(session, undefined, () => session.setState('title', 'MCP client'));
  if (flags.open) onFirstCall(session, 'waiting', () => openBrowser(page.url));

  const service = await serveMcp(session);
  const shutDown = closeOnSignal(async () => {
    await service.close();
    await session.end();
    await runtime.close();
    await page.close();
  });
  await service.closed;
  shutDown();
}
