import { z } from 'zod';
import { clientFrameSchema, serverFrameSchema } from './frame.ts';
import { requests } from './requests/index.ts';
import { protocolVersion } from './view/index.ts';

/** The whole protocol as JSON Schema, for clients in other languages. */
export function protocolJsonSchema(): Record<string, unknown> {
  const convert = (schema: z.ZodType, io: 'input' | 'output'): unknown =>
    z.toJSONSchema(schema, { io, reused: 'ref' });
  const described = Object.entries(requests).map(([name, { description, roles, input, output }]) => [
    name,
    { description, roles, input: convert(input, 'input'), output: convert(output, 'output') },
  ]);
  return {
    version: protocolVersion,
    clientFrame: convert(clientFrameSchema, 'input'),
    serverFrame: convert(serverFrameSchema, 'output'),
    requests: Object.fromEntries(described),
  };
}
