import { type ErrorInfo, type RequestDefinition, type RequestName, requests } from '@countersign/protocol';
import { CountersignError, errorInfo } from '../countersign-error.ts';
import { parse } from '../parse.ts';
import { sessionOf } from '../runtime.ts';
import { artifactHandlers } from './handlers/artifacts.ts';
import { callHandlers } from './handlers/calls.ts';
import { diffHandlers } from './handlers/diffs.ts';
import type { HandlerContext } from './handlers/handler.ts';
import { permissionHandlers } from './handlers/permissions.ts';
import { rewindHandlers } from './handlers/rewind.ts';
import { sessionHandlers } from './handlers/sessions.ts';
import type { ServerCore } from './options.ts';
import { type Principal, requireRole, sessionFor } from './principal.ts';
import { sessionsOf } from './session-list.ts';

type AnyHandler = (input: never, context: HandlerContext) => unknown;

const handlers: Partial<Record<RequestName, AnyHandler>> = {
  ...callHandlers,
  ...permissionHandlers,
  ...sessionHandlers,
  ...diffHandlers,
  ...rewindHandlers,
  ...artifactHandlers,
};

const isRequestName = (name: string): name is RequestName => Object.hasOwn(requests, name);

/** Answers one request, whether it came over the socket or plain HTTP. No output is sent as null. */
export async function dispatch(
  server: ServerCore,
  principal: Principal,
  { name, sessionId, input = {} }: { name: string; sessionId?: string; input?: unknown },
): Promise<unknown> {
  if (!isRequestName(name)) {
    throw new CountersignError(
      'not-found',
      `There is no request ${name}. There are: ${Object.keys(requests).join(', ')}.`,
    );
  }
  const definition: RequestDefinition = requests[name];
  requireRole(principal, definition.roles, name);
  if (name === 'sessions.list') return sessionsOf(server.runtime, principal);

  const core = await sessionFor(server, principal, sessionId);
  const valid = parse(definition.input, input, 'invalid-request', `The input of ${name}`);
  const handler: AnyHandler | undefined = handlers[name] ?? server.handlers[name];
  if (!handler) throw new CountersignError('unavailable', `This server has no handler for ${name}.`);
  const by = { id: principal.id, name: principal.name };
  // Not awaited, so that the input is not kept for as long as a call waits.
  return handler(valid as never, { session: sessionOf(core), core, principal, by });
}

/** What a client may be told of an error. One that is not ours may hold anything, so it goes to the log. */
export function refusalOf(server: ServerCore, error: unknown): ErrorInfo {
  if (error instanceof CountersignError) return errorInfo(error, 'internal');
  server.runtime.inBackground('A request', () => Promise.reject(error));
  return { code: 'internal', message: "The server failed. The host's log has the cause.", retryable: false };
}
