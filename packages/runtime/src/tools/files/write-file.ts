import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { readFileState } from '../../workspace/read-state.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool } from '../tool.ts';
import { type Changing, changesOutput, planChanges, reportChanges } from './changes.ts';
import { requireSeen } from './seen.ts';
import { pathSchema, targetOf } from './target.ts';

export function writeFileTool({ rewriter, mustRead }: Changing): Tool {
  return defineTool({
    name: 'write_file',
    description: 'Create a file, with its parent folders, or replace all of its text.',
    guide:
      'Use write_file for new files and complete rewrites; prefer edit_file for anything smaller. Read a file before you overwrite it. Write LF: an existing file keeps its line endings and encoding.',
    sideEffect: 'write',
    input: z.strictObject({ path: pathSchema, content: z.string().describe('The whole text of the file') }),
    output: changesOutput,
    async plan({ path: written, content }, context) {
      const target = targetOf(context, written, 'write');
      const { path, realPath, name } = target;
      if (written.endsWith('/'))
        throw new CountersignError('not-a-file', `${written} names a folder. Name a file in it.`);
      const before = await readFileState(realPath);
      if (before && mustRead.overwrite) await requireSeen(context, target, before);
      const after = await rewriter.apply(name, before, [{ content }], context);
      const plan = await planChanges(context, [{ path, realPath, before, after }]);
      if (!before) return plan;
      return {
        ...plan,
        summary: say('file.overwrite', 'Overwrite {path}', { path: name }),
        work: [realPath],
      };
    },
    execute: reportChanges,
  });
}
