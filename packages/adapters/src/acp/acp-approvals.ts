import type {
  ClientNotificationHandler,
  ClientRequestHandler,
  PermissionOption,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionNotification,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import type { CallOptions, Runtime, Session } from '@countersign/runtime';
import { askAbout, endsTurn, type OutsideTool } from '../outside-tool.ts';
import { toolName } from '../tool-name.ts';
import { type AcpRequest, actionsOf, fieldsOf, requestOf, requestSchema } from './actions.ts';

export interface AcpOptions extends Pick<CallOptions, 'turnId' | 'requestedBy'> {
  /** Names the agent in cards and rules: its tools are `acp:<agent>:<tool>`. */
  agent: string;
}

export interface AcpApprovals {
  /** Handles `session/request_permission`. */
  requestPermission: ClientRequestHandler<RequestPermissionRequest, RequestPermissionResponse>;
  /** Handles `session/update`. A request may leave out what an update has already said of its call. */
  sessionUpdate: ClientNotificationHandler<SessionNotification>;
}

const cancelled: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

/** Never an "always": the agent would stop asking, and the rule could not be seen or revoked. */
function choose(options: PermissionOption[], kind: 'allow_once' | 'reject_once'): RequestPermissionResponse {
  const optionId = options.find((option) => option.kind === kind)?.optionId;
  return optionId === undefined ? cancelled : { outcome: { outcome: 'selected', optionId } };
}

const merged = (known: ToolCallUpdate | undefined, update: ToolCallUpdate): ToolCallUpdate => ({
  ...known,
  ...Object.fromEntries(Object.entries(update).filter(([, value]) => value !== null && value !== undefined)),
  toolCallId: update.toolCallId,
});

/**
 * Handlers for a client of the Agent Client Protocol that put an agent's requests before a session's rules and cards.
 *
 * ```ts
 * const { requestPermission, sessionUpdate } = acpApprovals(runtime, session, { agent: 'qwen' });
 * client().onRequest('session/request_permission', requestPermission).onNotification('session/update', sessionUpdate);
 * ```
 */
export function acpApprovals(
  runtime: Runtime,
  session: Session,
  { agent, ...options }: AcpOptions,
): AcpApprovals {
  const open = new Map<string, ToolCallUpdate>();
  const keyOf = (sessionId: string, { toolCallId }: ToolCallUpdate): string =>
    JSON.stringify([sessionId, toolCallId]);
  const agentTool = ({ name, kind }: AcpRequest): OutsideTool<AcpRequest> => ({
    name: toolName('acp', agent, name ?? kind),
    request: requestSchema,
    accepts: { reason: false, hunks: false, input: false },
    describe: (request) => ({ actions: actionsOf(request), fields: fieldsOf(request) }),
  });

  return {
    sessionUpdate({ params: { sessionId, update } }) {
      if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') return;
      const key = keyOf(sessionId, update);
      if (update.status === 'completed' || update.status === 'failed') open.delete(key);
      else open.set(key, merged(update.sessionUpdate === 'tool_call' ? undefined : open.get(key), update));
    },

    async requestPermission({
      params: { sessionId, toolCall, options: offered },
      signal,
      agent: connection,
    }) {
      // No yes could be given, so nobody is asked for one.
      if (!offered.some(({ kind }) => kind === 'allow_once')) return choose(offered, 'reject_once');
      const request = requestOf(merged(open.get(keyOf(sessionId, toolCall)), toolCall));
      const result = await askAbout(runtime, session, agentTool(request), request, { ...options, signal });
      if (signal.aborted) return cancelled;
      if (!endsTurn(result)) return choose(offered, result.status === 'done' ? 'allow_once' : 'reject_once');
      await connection.notify('session/cancel', { sessionId });
      return cancelled;
    },
  };
}
