import { z } from 'zod';
import { ArtifactFiles, latestVersion } from '../../artifacts/artifact-files.ts';
import { say } from '../../phrase.ts';
import { displayPath } from '../../workspace/paths.ts';
import { defineTool } from '../define-tool.ts';
import { artifactEffects, savedSchema } from './saving.ts';

export const artifactList = defineTool({
  name: 'artifact_list',
  description:
    "List the user's artifacts in this workspace, each with its newest version and that file's path.",
  guide: 'Use it to find the id of an artifact from an earlier conversation.',
  input: z.strictObject({}),
  output: z.object({ artifacts: z.array(savedSchema) }),
  sideEffect: 'read',
  plan: (_input, context) => ({
    summary: say('artifact.list', 'List the artifacts'),
    effects: artifactEffects(new ArtifactFiles(context)),
  }),
  async execute(execution) {
    const files = new ArtifactFiles(execution);
    const all = (await files.list(await files.ids())).map((artifact) => {
      const version = latestVersion(artifact);
      return { ...artifact, version, path: files.pathOf(artifact, version) };
    });
    const artifacts = all
      .filter(({ path }) => execution.mayRead({ path, realPath: path }))
      .map(({ id, title, kind, version, path }) => ({
        id,
        title,
        kind,
        version,
        path: displayPath(execution.workspace, path),
      }));
    const lines = artifacts.map(
      ({ id, kind, title, path }) => `${id} (${kind}) ${JSON.stringify(title)}: ${path}`,
    );
    if (all.length > artifacts.length) lines.push(`[Rules leave out ${all.length - artifacts.length} more.]`);
    return { text: lines.join('\n') || 'There are no artifacts.', data: { artifacts } };
  },
});
