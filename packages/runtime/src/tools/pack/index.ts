import type { Toolset } from '../toolset.ts';

export type PackOptions = {};

export function packTools(_options: PackOptions): Toolset {
  return { tools: [] };
}
