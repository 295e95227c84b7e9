import { z } from 'zod';
import { parse } from '../../parse.ts';
import type { Toolset } from '../toolset.ts';
import { hashTool } from './hash.ts';
import { jsonTool } from './json.ts';
import { textTool } from './text.ts';
import { timeTool } from './time.ts';

export const packOptionsSchema = z.object({
  toolPack: z.boolean().default(false).describe('Adds the `text`, `json`, `hash` and `time` tools'),
});
export type PackOptions = z.input<typeof packOptionsSchema>;

export function packTools(options: PackOptions): Toolset {
  const { toolPack } = parse(packOptionsSchema, options, 'invalid-options', 'The configuration');
  return { tools: toolPack ? [textTool, jsonTool, hashTool, timeTool] : [] };
}
