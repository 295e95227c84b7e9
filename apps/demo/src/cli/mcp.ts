import { serveMcp } from '@countersign/adapters/mcp';
import { createRuntime } from '@countersign/runtime';
import { servePage } from '../serve-page.ts';
import { openBrowser } from './browser.ts';
import { type Flags, optionsInWorkspace } from './flags.ts';
import { closeOnSignal } from './shutdown.ts';

/** Standard output carries the protocol, so all that is meant for a person goes to standard error. */
export async function mcp(flags: Flags): Promise<void> {
  const runtime = await createRuntime(await optionsInWorkspace(flags));
  const session = await runtime.openSession();
  await session.setState('title', 'MCP client');
  const page = await servePage(runtime, { sessionId: session.id, port: flags.port });
  console.error(`Countersign is serving ${runtime.workspace}. Answer its questions at ${page.url}`);

  const unsubscribe = session.subscribe(async (event) => {
    if (event.type !== 'call' || event.call.status !== 'waiting') return;
    unsubscribe();
    if (flags.open) await openBrowser(page.url);
  });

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
