import type { Artifact, ArtifactKind } from '@countersign/protocol';

export type ArtifactVersion = Artifact['versions'][number] & {
  /** With no server: the source. */
  content?: string;
  /** With no server: a page that shows this version. Without one, HTML and SVG are shown with scripts off. */
  previewUrl?: string;
};

export interface ShownArtifact extends Artifact {
  versions: ArtifactVersion[];
}

export interface ArtifactError {
  message: string;
  line?: number;
}

export function latestOf({ versions }: ShownArtifact): ArtifactVersion {
  return versions.at(-1) as ArtifactVersion;
}

const extensions: Partial<Record<ArtifactKind, string>> = { mermaid: 'mmd' };

export function fileNameOf({ id, kind }: ShownArtifact): string {
  return `${id}.${extensions[kind] ?? kind}`;
}
