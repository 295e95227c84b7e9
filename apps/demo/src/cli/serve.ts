import { createRuntime } from '@countersign/runtime';
import { servePage } from '../serve-page.ts';
import { type Flags, optionsInWorkspace } from './flags.ts';
import { sandboxLine } from './sandbox-line.ts';
import { closeOnSignal } from './shutdown.ts';

export async function serve(flags: Flags & { origin?: string[]; json?: boolean }): Promise<void> {
  const options = await optionsInWorkspace(flags);
  const runtime = await createRuntime(options);
  const known = (await runtime.listSessions()).find(({ workspace }) => workspace === runtime.workspace);
  const { id: sessionId } = known ?? (await runtime.openSession());
  const page = await servePage(runtime, { sessionId, port: flags.port, origins: flags.origin });
  // The runtime goes first, so that callers who wait are told to come back before their sockets close.
  closeOnSignal(() => runtime.close().then(page.close));

  const { tokens } = page.server;
  if (flags.json) return console.log(JSON.stringify({ url: page.apiUrl, page: page.url, sessionId, tokens }));
  console.log(`Countersign is serving ${runtime.workspace}. Ctrl+C stops it.

  Questions       ${page.url}
  URL             ${page.apiUrl}
  Session         ${sessionId}
  Agent token     ${tokens.agent}
  Approver token  ${tokens.approver}
  Viewer token    ${tokens.viewer}
  Sandbox         ${await sandboxLine(runtime, options.sandbox)}
`);
}
