import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool } from '../tool.ts';
import { type Changing, changesOutput, planChanges, reportChanges } from './changes.ts';
import { Draft } from './patch/draft.ts';
import { parsePatch } from './patch/parse-patch.ts';

export function applyPatchTool(changing: Changing): Tool {
  return defineTool({
    name: 'apply_patch',
    description: 'Edit, add, delete or rename several files with one patch. All of them change, or none.',
    guide:
      'Use apply_patch for a change across files, and to delete or rename. Give a unified or git diff, or "*** Begin Patch", then "*** Add File: path", "*** Delete File: path" or "*** Update File: path" (with "*** Move to: path" to rename) and @@ hunks, then "*** End Patch". Context must match exactly; give three lines of it. Line numbers are only hints.',
    sideEffect: 'write',
    input: z.strictObject({
      patch: z.string().describe('A unified diff, a git diff or a "*** Begin Patch" envelope'),
    }),
    output: changesOutput,
    async plan({ patch }, context) {
      const draft = new Draft(context, changing);
      for (const file of parsePatch(patch)) {
        await setImmediate(undefined, { signal: context.signal });
        await draft.apply(file);
      }
      const changes = draft.changes();
      if (changes.length === 0) {
        throw new CountersignError(
          'no-change',
          'The patch would leave every file as it is. Mark lines with - and +.',
        );
      }
      return planChanges(context, changes);
    },
    execute: reportChanges,
  });
}
