import { sideEffectSchema } from '@countersign/protocol';
import { z } from 'zod';
import { CountersignError } from '../countersign-error.ts';
import { parse } from '../parse.ts';
import type { Tool, ToolDefinition } from './tool.ts';

export type CheckedDefinition = ToolDefinition &
  Required<Pick<ToolDefinition, 'sideEffect' | 'timeoutMs'>> & { version: string };

const definitions = new WeakMap<Tool, CheckedDefinition>();

/** A longer timer would fire at once. */
export const timeoutSchema = z
  .number()
  .positive()
  .max(2 ** 31 - 1);

const settingsSchema = z.object({
  name: z.string().regex(/^[\w.:/-]{1,150}$/, 'Use letters, digits and _ . : / -'),
  version: z.coerce.string().min(1).max(40).default('1'),
  description: z.string(),
  input: z.instanceof(z.ZodType, { error: 'Expected a zod schema' }),
  sideEffect: sideEffectSchema.default('external'),
  timeoutMs: timeoutSchema.default(60_000),
  execute: z.custom((value) => typeof value === 'function', 'Expected a function'),
});

/**
 * Makes a tool. It gets rules, cards, audit and rewind with no further code.
 *
 * ```ts
 * const refund = defineTool({
 *   name: 'refund',
 *   description: 'Refund an order',
 *   input: z.object({ orderId: z.string() }),
 *   sideEffect: 'irreversible',
 *   execute: ({ input }) => payments.refund(input.orderId),
 * });
 * ```
 */
export function defineTool<Input extends z.ZodType, Work = undefined, Data = unknown>(
  definition: ToolDefinition<Input, Work, Data>,
): Tool {
  const { name, version, description, input, sideEffect, timeoutMs } = parse(
    settingsSchema,
    definition,
    'invalid-tool',
    `The tool ${definition.name}`,
  );
  if (definition.cache && sideEffect !== 'none' && sideEffect !== 'read') {
    throw new CountersignError('invalid-tool', `${name} cannot be cached: only tools that just read can.`);
  }
  const tool = Object.freeze({ name, version, description }) as Tool;
  definitions.set(tool, {
    ...(definition as unknown as ToolDefinition),
    version,
    sideEffect,
    timeoutMs,
    // A schema that says nothing of unknown keys would drop them silently, and the model would never learn.
    input: input instanceof z.ZodObject && !input.def.catchall ? input.strict() : input,
  });
  return tool;
}

export function definitionOf(tool: Tool): CheckedDefinition {
  const definition = definitions.get(tool);
  if (!definition) throw new CountersignError('invalid-tool', `Make the tool ${tool?.name} with defineTool.`);
  return definition;
}
