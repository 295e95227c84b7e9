import { z } from 'zod';
import type { Toolset } from '../toolset.ts';
import { hashTool } from './hash.ts';
import { jsonTool } from './json.ts';
import { textTool } from './text.ts';
import { timeTool } from './time.ts';

export const packOptionsSchema = z.object({
  toolPack: z.boolean().default(false).describe('Adds the `text`, `json`, `hash` and `time` tools'),
});
export type PackOptions = z.output<typeof packOptionsSchema>;

export function packTools({ toolPack }: PackOptions): Toolset {
  return { tools: toolPack ? [textTool, jsonTool, hashTool, timeTool] : [] };
}
