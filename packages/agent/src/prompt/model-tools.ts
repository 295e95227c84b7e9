import type { ToolInfo } from '@countersign/runtime';
import { modelNameOf } from '@countersign/runtime/external';
import { jsonSchema, type ToolSet } from 'ai';

/** The tools have no `execute` and check no input: both are the runtime's. */
export function toModelTools(tools: readonly ToolInfo[]): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      modelNameOf(name),
      { description, inputSchema: jsonSchema(inputSchema) },
    ]),
  );
}
