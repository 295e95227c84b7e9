import type { Tool } from './tool.ts';

/** A family of built-in tools, with whatever they hold open between calls. */
export interface Toolset {
  tools: Tool[];
  close?(): void | Promise<void>;
}
