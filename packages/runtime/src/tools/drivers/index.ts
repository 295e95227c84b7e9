import type { Toolset } from '../toolset.ts';

export type DriverOptions = {};

export function driverTools(_options: DriverOptions): Toolset {
  return { tools: [] };
}
