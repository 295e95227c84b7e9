import type { Toolset } from '../toolset.ts';

export type CommandOptions = {};

export function commandTools(_options: CommandOptions): Toolset {
  return { tools: [] };
}
