import { createHash } from 'node:crypto';
import type { ToolInfo } from '@countersign/runtime';
import { jsonSchema, type ToolSet } from 'ai';

/** Providers take up to 64 letters, digits, `_` and `-`. The hash keeps `a:b` and `a.b` apart. */
export function modelNameOf(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name;
  const hash = createHash('sha256').update(name).digest('hex').slice(0, 8);
  return `${name.replace(/[^\w-]/g, '_').slice(0, 55)}_${hash}`;
}

/** The tools have no `execute` and check no input: both are the runtime's. */
export function toModelTools(tools: readonly ToolInfo[]): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      modelNameOf(name),
      { description, inputSchema: jsonSchema(inputSchema) },
    ]),
  );
}
