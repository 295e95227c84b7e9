import { artifactIdSchema, artifactKindSchema } from '@countersign/protocol';
import { z } from 'zod';
import { ArtifactFiles } from '../../artifacts/artifact-files.ts';
import type { ArtifactCompiler } from '../../artifacts/compiler.ts';
import { offeredImports } from '../../artifacts/react-files.ts';
import { CountersignError } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { defineTool } from '../define-tool.ts';
import { refuseDeniedWrite } from '../denied-write.ts';
import type { Tool } from '../tool.ts';
import { announce, artifactEffects, contentSchema, savedSchema } from './saving.ts';

function slugOf(title: string): string {
  const words = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join('-').slice(0, 48) ?? 'artifact';
}

export function artifactCreate(compiler: ArtifactCompiler): Tool {
  const stylesheets = Object.keys(compiler.offer.stylesheets);
  return defineTool({
    name: 'artifact_create',
    description: 'Show the user a live page, drawing, React component or Mermaid diagram in a panel.',
    guide: [
      'Send the plain source, with no code fence and no entity encoding. An artifact has no network: no CDN,',
      'fetch, web font or remote image, so write the CSS and data into it. For jsx and tsx, `export default` the',
      `main component; only these can be imported: ${offeredImports(compiler.offer).join(', ')}.`,
      ...stylesheets.map((name) => `HTML can use <link rel="stylesheet" href="${name}">.`),
      'alert, confirm and prompt do nothing. To revise an artifact, use artifact_update.',
    ].join(' '),
    input: z.strictObject({
      kind: artifactKindSchema.describe('The language of the content'),
      title: z.string().trim().max(200).optional().describe('Shown above the artifact'),
      id: artifactIdSchema
        .optional()
        .describe('Its name for later updates. Defaults to one made from the title'),
      content: contentSchema.describe('The whole source'),
    }),
    output: savedSchema,
    // Its effects only look, so it does not ask. This puts "started" on disk first, so it is never saved twice.
    sideEffect: 'write',
    plan: ({ kind, id, title, content }, context) => ({
      summary: say('artifact.create', 'Create the {kind} artifact {id}', {
        kind,
        id: id ?? slugOf(title ?? ''),
      }),
      effects: artifactEffects(new ArtifactFiles(context), id),
      preview: { kind: 'fields', fields: { title, content } },
    }),
    async execute(execution) {
      const { input, signal } = execution;
      const files = new ArtifactFiles(execution);
      const content = await compiler.check(input.kind, input.content, signal);
      const wanted = input.id ?? slugOf(input.title ?? '');
      const label = { title: input.title || wanted, kind: input.kind };
      refuseDeniedWrite(execution, files.pathOf({ id: wanted, kind: input.kind }, 1));
      let id = wanted;
      for (let attempt = 2; !(await files.create(id, label, content)); attempt++) {
        if (input.id) {
          throw new CountersignError(
            'already-exists',
            `The id ${id} is taken. Use artifact_update, or choose another id.`,
          );
        }
        signal.throwIfAborted();
        id = `${wanted}-${attempt}`;
      }
      return announce(execution, files, { id, ...label }, 1);
    },
    async reconcile(context) {
      const { input, signal, createdAt } = context;
      const files = new ArtifactFiles(context);
      const content = await compiler.check(input.kind, input.content, signal);
      const made = new RegExp(`^${input.id ?? `${slugOf(input.title ?? '')}(-\\d+)?`}$`);
      for (const artifact of await files.list((await files.ids()).filter((id) => made.test(id)))) {
        if ((await files.findSaved(artifact, content, createdAt)) === 1)
          return announce(context, files, artifact, 1);
      }
      return false;
    },
  });
}
