import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { readFileState } from '../../workspace/read-state.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool } from '../tool.ts';
import { type Changing, changesOutput, changeTarget, planChanges, reportChanges } from './changes.ts';
import type { Edit } from './replace-text.ts';
import { requireSeen } from './seen.ts';
import { notFound, pathSchema } from './target.ts';

const editSchema = z.strictObject({
  old_string: z
    .string()
    .min(1, 'Give the text to replace. To create a file, use write_file')
    .describe('The exact text to replace, without line numbers'),
  new_string: z.string().describe('The text to put in its place'),
  replace_all: z.boolean().optional().describe('Replace every match, not exactly one'),
});

const input = z
  .strictObject({
    path: pathSchema,
    ...editSchema.partial().shape,
    edits: z
      .array(editSchema)
      .min(1)
      .max(1000)
      .optional()
      .describe('Several edits, applied in order: all or none'),
  })
  .refine(
    ({ edits, old_string, new_string, replace_all }) =>
      edits
        ? old_string === undefined && new_string === undefined && !replace_all
        : old_string !== undefined && new_string !== undefined,
    'Give either old_string and new_string, or edits',
  );

export function editFileTool({ rewriter, mustRead }: Changing): Tool {
  return defineTool({
    name: 'edit_file',
    description: 'Replace exact text in a file, once or in several places.',
    guide:
      'old_string must match exactly one place, white space included: copy it from read_file without the line numbers, with just enough around it to be unique. Write LF even in a CRLF file. Put several changes to one file in edits; each sees the result of the one before.',
    sideEffect: 'write',
    input,
    output: changesOutput,
    async plan({ path: written, edits, ...edit }, context) {
      const target = changeTarget(context, written);
      const { path, realPath, name } = target;
      const before = await readFileState(realPath);
      if (!before) throw notFound(name);
      if (mustRead.edit) await requireSeen(context, target, before);
      const changes = (edits ?? [edit as Edit]).map((each, index) => ({
        edit: each,
        label: `In ${name}, ${edits ? `edits[${index}].` : ''}old_string`,
      }));
      const after = await rewriter.apply(name, before, changes, context);
      if (after.hash === before.hash) {
        throw new CountersignError(
          'no-change',
          `The edit would leave ${name} as it is. Make new_string differ from old_string.`,
        );
      }
      return planChanges(context, [{ path, realPath, before, after }]);
    },
    execute: reportChanges,
  });
}
