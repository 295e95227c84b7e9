import { artifactIdSchema } from '@countersign/protocol';
import { z } from 'zod';
import { ArtifactFiles, latestVersion } from '../../artifacts/artifact-files.ts';
import type { ArtifactCompiler } from '../../artifacts/compiler.ts';
import { say } from '../../phrase.ts';
import { defineTool } from '../define-tool.ts';
import { refuseDeniedWrite } from '../denied-write.ts';
import type { Tool } from '../tool.ts';
import { announce, artifactEffects, contentSchema, savedSchema } from './saving.ts';

export function artifactUpdate(compiler: ArtifactCompiler): Tool {
  return defineTool({
    name: 'artifact_update',
    description: 'Save a new version of an artifact. Earlier versions are kept.',
    guide:
      'Send the whole new source, not a patch. The user may have restored an earlier version: artifact_list ' +
      'gives the path of the current one, which read_file can read.',
    input: z.strictObject({
      id: artifactIdSchema.describe('The id that artifact_create gave'),
      content: contentSchema.describe('The whole new source, of the same kind'),
    }),
    output: savedSchema,
    // Its effects only look, so it does not ask. This puts "started" on disk first, so it is never saved twice.
    sideEffect: 'write',
    plan: ({ id, content }, context) => ({
      summary: say('artifact.update', 'Update the artifact {id}', { id }),
      effects: artifactEffects(new ArtifactFiles(context), id),
      preview: { kind: 'fields', fields: { content } },
    }),
    async execute(execution) {
      const { input, signal } = execution;
      const files = new ArtifactFiles(execution);
      const artifact = await files.get(input.id);
      refuseDeniedWrite(execution, files.pathOf(artifact, latestVersion(artifact) + 1));
      const content = await compiler.check(artifact.kind, input.content, signal);
      return announce(execution, files, artifact, await files.append(artifact, content));
    },
    async reconcile(context) {
      const { input, signal, createdAt } = context;
      const files = new ArtifactFiles(context);
      const artifact = await files.get(input.id);
      const content = await compiler.check(artifact.kind, input.content, signal);
      // The first version is never an update.
      const version = await files.findSaved(
        { ...artifact, versions: artifact.versions.slice(1) },
        content,
        createdAt,
      );
      return version !== undefined && announce(context, files, artifact, version);
    },
  });
}
