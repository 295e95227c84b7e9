import type { Toolset } from '../toolset.ts';

export type DatabaseOptions = {};

export function databaseTools(_options: DatabaseOptions): Toolset {
  return { tools: [] };
}
