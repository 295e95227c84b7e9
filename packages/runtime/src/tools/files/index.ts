import type { Toolset } from '../toolset.ts';

export type FileOptions = {};

export function fileTools(_options: FileOptions): Toolset {
  return { tools: [] };
}
