export type { ArtifactError, ArtifactVersion, ShownArtifact } from './artifact.ts';
export { ArtifactPanel, type ArtifactPanelProps } from './artifact-panel.tsx';
export { useArtifactPanel } from './root.tsx';
export { artifactPanelStrings } from './strings.ts';
export { useArtifacts } from './use-artifacts.ts';
export type { ArtifactPanelOptions, ArtifactPanelState, ArtifactTab } from './use-panel-state.ts';
