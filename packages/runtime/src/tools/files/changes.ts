import { join } from 'node:path';
import { diffFileSchema } from '@countersign/protocol';
import { z } from 'zod';
import { type Sentence, say } from '../../phrase.ts';
import type { FileChange } from '../../workspace/file-change.ts';
import { memoryFile, savingMemory } from '../../workspace/memory-file.ts';
import { displayPath } from '../../workspace/paths.ts';
import type { Execution, Plan, ToolContext, ToolOutput } from '../tool.ts';
import type { Rewriter } from './rewriter.ts';
import { knownAfter, markSeen } from './seen.ts';
import { type Target, targetOf } from './target.ts';

export const changesOutput = z.object({
  files: z.array(diffFileSchema.pick({ path: true, oldPath: true, status: true })),
});
type ChangesOutput = z.infer<typeof changesOutput>;
type ChangedFile = ChangesOutput['files'][number];

/** What the tools that change files share. */
export interface Changing {
  rewriter: Rewriter;
  /** Whether a file must have been read in the session before it is overwritten, and before any change to it. */
  mustRead: { overwrite: boolean; edit: boolean };
}

/** The real paths whose new contents the agent will know. */
export type Known = string[];

const words = {
  added: { key: 'file.create', planned: 'Create {path}', done: 'Created {path}.' },
  modified: { key: 'file.edit', planned: 'Edit {path}', done: 'Edited {path}.' },
  deleted: { key: 'file.delete', planned: 'Delete {path}', done: 'Deleted {path}.' },
  renamed: {
    key: 'file.rename',
    planned: 'Rename {oldPath} to {path}',
    done: 'Renamed {oldPath} to {path}.',
  },
};

/** Whether a change fits tells what a file holds, so it takes the right to read as well. */
export function changeTarget(context: ToolContext, written: string): Target {
  context.locate(written, 'read');
  return targetOf(context, written, 'write');
}

function describe(workspace: string, { path, from, before, after }: FileChange): ChangedFile {
  const name = displayPath(workspace, path);
  if (from) return { path: name, oldPath: displayPath(workspace, from.path), status: 'renamed' };
  if (!before) return { path: name, status: 'added' };
  return { path: name, status: after ? 'modified' : 'deleted' };
}

function sentence({ status, ...names }: ChangedFile, tense: 'planned' | 'done'): Sentence {
  return say(words[status].key, words[status][tense], names as Record<string, string>);
}

export async function planChanges(context: ToolContext, changes: FileChange[]): Promise<Plan<Known>> {
  const [only, ...others] = changes;
  const memory = join(context.workspace, memoryFile).toLowerCase();
  return {
    summary:
      only && others.length === 0
        ? sentence(describe(context.workspace, only), 'planned')
        : say('file.change-several', 'Change {count} files', { count: changes.length }),
    effects: changes.some(({ realPath }) => realPath.toLowerCase() === memory) ? [savingMemory] : [],
    changes,
    work: await knownAfter(context, changes),
  };
}

/** The runtime has written the changes by now, perhaps only the hunks that a person chose. */
export function reportChanges(execution: Execution<unknown, Known>): ToolOutput<ChangesOutput> {
  const { changes, work } = execution.plan;
  const known = new Set(work);
  for (const { realPath, after } of changes)
    if (after && known.has(realPath)) markSeen(execution, realPath, after.hash);
  const files = changes.map((change) => describe(execution.workspace, change));
  const text = files.map((file) => sentence(file, 'done').text).join('\n');
  return { text: text || 'No file was changed.', data: { files } };
}
