import { type Artifact, artifactKindSchema } from '@countersign/protocol';
import { z } from 'zod';
import { type ArtifactFiles, maxArtifactBytes, statePrefix } from '../../artifacts/artifact-files.ts';
import { displayPath } from '../../workspace/paths.ts';
import type { PlannedEffect, ToolContext, ToolOutput } from '../tool.ts';

export const contentSchema = z
  .string()
  .regex(/\S/, 'The content is empty')
  .refine(
    (text) => Buffer.byteLength(text) <= maxArtifactBytes,
    `An artifact has at most ${maxArtifactBytes} bytes`,
  );

export const savedSchema = z.object({
  id: z.string(),
  title: z.string(),
  kind: artifactKindSchema,
  version: z.int(),
  path: z.string(),
});
type Saved = z.infer<typeof savedSchema>;

/** Saving replaces nothing and the content can reach nothing, so it only looks. A path rule can still forbid it. */
export function artifactEffects(files: ArtifactFiles, id?: string): PlannedEffect[] {
  return [
    { kind: 'custom', name: 'artifact', sideEffect: 'read' },
    { kind: 'read', path: files.folderOf(id) },
  ];
}

/** Tells the session's panels and the model about a new version. */
export function announce(
  { state, workspace }: ToolContext,
  files: ArtifactFiles,
  { id, title, kind }: Omit<Artifact, 'versions'>,
  version: number,
): ToolOutput<Saved> {
  state.set(statePrefix + id, { version });
  const path = displayPath(workspace, files.pathOf({ id, kind }, version));
  return {
    text: `Saved version ${version} of the artifact ${id}, as ${path}. The user sees it in the artifact panel.`,
    data: { id, title, kind, version, path },
  };
}
