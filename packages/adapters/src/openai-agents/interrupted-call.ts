import type { Action } from '@countersign/runtime/external';
import { applyDiff, protocol, type RunToolApprovalItem } from '@openai/agents-core';
import { z } from 'zod';
import type { OutsideTool } from '../outside-tool.ts';
import { toolName } from '../tool-name.ts';

export interface InterruptedCall {
  tool: OutsideTool<unknown>;
  request: unknown;
}

type Fields = Record<string, unknown>;

function interrupted<Request extends Fields>(
  names: string[],
  schema: z.ZodType<Request>,
  request: unknown,
  actionsOf: (request: Request) => Action[],
): InterruptedCall {
  const tool: OutsideTool<Request> = {
    name: toolName('openai', ...names),
    request: schema,
    accepts: { hunks: false, input: false },
    describe: (fields) => ({ actions: actionsOf(fields), fields }),
  };
  return { tool, request };
}

function changeOf(operation: protocol.ApplyPatchOperation): Action {
  const { path } = operation;
  if (operation.type === 'delete_file') return { kind: 'delete', path };
  if (operation.type === 'create_file')
    return { kind: 'write', path, content: applyDiff('', operation.diff, 'create') };
  return {
    kind: 'rewrite',
    path,
    moveTo: operation.moveTo,
    rewrite: (text) => applyDiff(text, operation.diff),
  };
}

const fieldsSchema = z.record(z.string(), z.unknown());

/** Arguments that are not a JSON object are shown as the text that they are. */
function argumentsOf(json = '{}'): Fields {
  try {
    return fieldsSchema.parse(JSON.parse(json));
  } catch {
    return { arguments: json };
  }
}

const named = (names: string[], fields: Fields): InterruptedCall =>
  interrupted(names, fieldsSchema, fields, () => [{ kind: 'use' }]);

export function interruptedCall({ rawItem: item, name = '' }: RunToolApprovalItem): InterruptedCall {
  switch (item.type) {
    case 'shell_call':
      return interrupted(['shell'], protocol.ShellAction, item.action, ({ commands }) =>
        commands.map((command) => ({ kind: 'run', command })),
      );
    case 'apply_patch_call':
      return interrupted(['apply_patch'], protocol.ApplyPatchOperation, item.operation, (operation) => [
        changeOf(operation),
      ]);
    case 'computer_call':
      return named(['computer'], { actions: item.actions ?? [item.action] });
    case 'hosted_tool_call': {
      const {
        server_label: server = '',
        name: tool = name,
        arguments: json = item.arguments,
      } = item.providerData ?? {};
      return named(['mcp', server, tool], argumentsOf(json));
    }
    default:
      return named(['function', name], argumentsOf(item.arguments));
  }
}
