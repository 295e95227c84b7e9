import type { Toolset } from '../toolset.ts';

export type WebOptions = {};

export function webTools(_options: WebOptions): Toolset {
  return { tools: [] };
}
