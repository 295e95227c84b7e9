import type { Stats } from 'node:fs';
import { CountersignError } from '../../countersign-error.ts';
import type { FileChange, FileState } from '../../workspace/file-change.ts';
import { statOf } from '../../workspace/read-state.ts';
import type { ToolContext } from '../tool.ts';
import type { Target } from './target.ts';

const keyOf = (realPath: string): string => `seen:${realPath}`;

/** Stands for the hash of a file that is too large to hash on every read. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}

/** Notes that the agent knows this version of a file: a hash or a stamp. */
export function markSeen({ notes }: ToolContext, realPath: string, version: string): void {
  notes.set(keyOf(realPath), version);
}

/** Whether the agent has read a file in this session, and whether it has changed since. */
async function knowledgeOf(
  { notes }: ToolContext,
  realPath: string,
  state: FileState,
): Promise<'unread' | 'outdated' | 'current'> {
  const version = await notes.get<string>(keyOf(realPath));
  if (version === undefined) return 'unread';
  if (version === state.hash) return 'current';
  const stats = statOf(realPath);
  return stats && version === stampOf(stats) ? 'current' : 'outdated';
}

export async function requireSeen(context: ToolContext, target: Target, state: FileState): Promise<void> {
  // Once a person is involved, a file that changed gives a new card, which shows them what would be lost.
  if (context.asked) return;
  const knowledge = await knowledgeOf(context, target.realPath, state);
  if (knowledge === 'unread') {
    throw new CountersignError(
      'not-read',
      `${target.name} exists and has not been read in this session. Read it with read_file first.`,
    );
  }
  if (knowledge === 'outdated') {
    throw new CountersignError(
      'changed-since-read',
      `${target.name} has changed since it was read. Read it again with read_file first.`,
    );
  }
}

/** The paths whose new contents the agent will know: it makes them, or knows what it is changing. */
export async function knownAfter(context: ToolContext, changes: FileChange[]): Promise<string[]> {
  const known: string[] = [];
  for (const { from, realPath, before } of changes) {
    if (!before || (await knowledgeOf(context, from?.realPath ?? realPath, before)) === 'current')
      known.push(realPath);
  }
  return known;
}
