import { isDeepStrictEqual } from 'node:util';
import type { CanUseTool, HookCallback, Options, PermissionResult } from '@anthropic-ai/claude-agent-sdk';
import type { CallOptions, Runtime, Session } from '@countersign/runtime';
import { z } from 'zod';
import { askAbout, endsTurn, type OutsideTool } from '../outside-tool.ts';
import { toolName } from '../tool-name.ts';
import { actionsOf } from './actions.ts';

export type ClaudeApprovals = Required<
  Pick<Options, 'canUseTool' | 'hooks' | 'cwd' | 'permissionMode' | 'settingSources'>
>;

const requestSchema = z.strictObject({
  input: z.record(z.string(), z.unknown()),
  cwd: z.string(),
  /** The SDK wants a person to see this one call. */
  once: z.literal(true).optional(),
  confirm: z.literal(true).optional(),
});
type Request = z.infer<typeof requestSchema>;

const claudeTool = (name: string): OutsideTool<Request> => ({
  name: toolName('claude', name),
  request: requestSchema,
  accepts: { hunks: false },
  describe: ({ input, cwd, once, confirm }) => ({
    actions: [...actionsOf(name, input, cwd), ...(once ? [{ kind: 'ask' } as const] : [])],
    fields: input,
    confirm,
  }),
});

function cautionOf(asked: Parameters<CanUseTool>[2]): Pick<Request, 'once' | 'confirm'> {
  const once =
    asked.defaultToNo || asked.suppressAlwaysAllowRule || asked.autoModeUnchecked || asked.matchedAskRule;
  return { once: once ? true : undefined, confirm: asked.defaultToNo || undefined };
}

const refusal = (message: string, interrupt = false): PermissionResult => ({
  behavior: 'deny',
  message,
  interrupt,
});

/**
 * Options for the Claude Agent SDK's `query` that put each of its tool calls before a session's rules and cards.
 *
 * ```ts
 * for await (const message of query({ prompt, options: { ...claudeApprovals(runtime, session) } })) show(message);
 * ```
 */
export function claudeApprovals(
  runtime: Runtime,
  session: Session,
  options: Pick<CallOptions, 'turnId' | 'requestedBy'> = {},
): ClaudeApprovals {
  const folders = new Map<string, string>();
  const edits = new Map<string, string>();

  /** The SDK settles reads, and whatever its own settings allow, without `canUseTool` unless a hook says to ask. */
  const beforeUse: HookCallback = async (event) => {
    if (event.hook_event_name === 'PreToolUse') folders.set(event.tool_use_id, event.cwd);
    return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'ask' } };
  };

  const afterUse: HookCallback = async (event) => {
    if (event.hook_event_name !== 'PostToolUse' && event.hook_event_name !== 'PostToolUseFailure') return {};
    const additionalContext = edits.get(event.tool_use_id);
    if (!edits.delete(event.tool_use_id)) return {};
    return { hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext } };
  };

  const canUseTool: CanUseTool = async (name, input, asked) => {
    const { signal, toolUseID } = asked;
    const request = { input, cwd: folders.get(toolUseID) ?? session.workspace, ...cautionOf(asked) };
    folders.delete(toolUseID);
    const result = await askAbout(runtime, session, claudeTool(name), request, { ...options, signal });
    if (result.status !== 'done' || !result.data) return refusal(result.text, endsTurn(result));
    if (result.data.cwd !== request.cwd)
      return refusal('The person changed the folder, which cannot be changed for you, so nothing was run.');
    if (!isDeepStrictEqual(result.data.input, input)) {
      const used = JSON.stringify(result.data.input);
      edits.set(
        toolUseID,
        `The person changed the input before allowing the call. The input that was used: ${used}`,
      );
    }
    return { behavior: 'allow', updatedInput: result.data.input };
  };

  return {
    cwd: session.workspace,
    // Left to itself the SDK may let a model answer, and runs the hooks in a project's settings with no question.
    permissionMode: 'default',
    settingSources: [],
    canUseTool,
    hooks: {
      PreToolUse: [{ hooks: [beforeUse], onFailure: 'block' }],
      PostToolUse: [{ hooks: [afterUse] }],
      PostToolUseFailure: [{ hooks: [afterUse] }],
    },
  };
}
