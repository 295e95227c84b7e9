import type { Toolset } from '../toolset.ts';

export type DesktopOptions = {};

export function desktopTools(_options: DesktopOptions): Toolset {
  return { tools: [] };
}
