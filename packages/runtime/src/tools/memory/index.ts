import type { Toolset } from '../toolset.ts';

export type MemoryOptions = {};

export function memoryTools(_options: MemoryOptions): Toolset {
  return { tools: [] };
}
