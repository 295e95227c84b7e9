import type { Toolset } from '../toolset.ts';

export type ArtifactOptions = {};

export function artifactTools(_options: ArtifactOptions): Toolset {
  return { tools: [] };
}
