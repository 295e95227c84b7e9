import { randomUUID } from 'node:crypto';
import type { Check } from '@countersign/protocol';
import { assemble } from './assemble.ts';
import { checkCall } from './calls/check.ts';
import { CountersignError } from './countersign-error.ts';
import type { RuntimeOptions } from './options.ts';
import { localUser } from './sessions/open-sessions.ts';

export interface Checker {
  readonly toolNames: string[];
  check(tool: string, input: unknown): Promise<Check>;
  close(): Promise<void>;
}

/**
 * Judges calls by the stored rules, as a stored session or a new one would. Unlike a runtime, it records no
 * session and takes over no call, so it is safe beside a running one.
 */
export async function openChecker(options: RuntimeOptions, sessionId?: string): Promise<Checker> {
  await using undo = new AsyncDisposableStack();
  const runtime = await assemble(options, undo);
  runtime.closing = true;
  const core = await (sessionId === undefined
    ? runtime.sessions.open({
        id: randomUUID(),
        owner: localUser,
        workspace: runtime.workspace,
        namedWorkspace: 0,
      })
    : runtime.sessions.find(sessionId));
  if (!core) throw new CountersignError('not-found', `There is no session ${sessionId}.`);
  const shutdown = undo.move();
  return {
    toolNames: runtime.tools.list().map((tool) => tool.name),
    check: (tool, input) => checkCall(core, tool, input, {}),
    close: () => shutdown.disposeAsync(),
  };
}
