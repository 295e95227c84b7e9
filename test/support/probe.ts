import { defineTool } from '@countersign/runtime';
import { z } from 'zod';

/** A host's tool that asks, and keeps the input of every run. */
export function probe(definition = {}) {
  const runs = [];
  const { execute = () => 'ran', ...rest } = definition;
  const tool = defineTool({
    name: 'probe',
    description: 'Records that it ran',
    input: z.object({ n: z.number().default(0) }),
    sideEffect: 'external',
    ...rest,
    execute(execution) {
      runs.push(execution.input);
      return execute(execution);
    },
  });
  return { tool, runs };
}

export const allowProbe = [{ action: 'allow', tool: 'probe' }] as const;
