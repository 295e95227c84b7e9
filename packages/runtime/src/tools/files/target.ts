import type { Stats } from 'node:fs';
import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import type { Sentence } from '../../phrase.ts';
import type { Location } from '../../workspace/location.ts';
import { displayPath } from '../../workspace/paths.ts';
import { statOf } from '../../workspace/read-state.ts';
import type { Plan, ToolContext } from '../tool.ts';

export const pathSchema = z.string().min(1).describe('From the workspace root, or absolute');

export const patternSchema = z
  .string()
  .min(1)
  .max(10_000)
  .refine((text) => !text.includes('\0'), 'A pattern has no NUL');

/** A path that a call names. */
export interface Target extends Location {
  /** As people and models see it. */
  name: string;
}

export function targetOf(context: ToolContext, written: string, access: 'read' | 'write'): Target {
  const { path, realPath } = context.locate(written, access);
  return { path, realPath, name: displayPath(context.workspace, path) };
}

export function notFound(name: string): CountersignError {
  return new CountersignError(
    'not-found',
    `${name} does not exist. Look for it with find_files or list_directory.`,
  );
}

export function statTarget({ name, realPath }: Target): Stats {
  const stats = statOf(realPath);
  if (!stats) throw notFound(name);
  return stats;
}

export function requireFolder(target: Target): void {
  if (statTarget(target).isDirectory()) return;
  throw new CountersignError('not-a-folder', `${target.name} is not a folder. Use read_file for a file.`);
}

/** The plan of a call that only reads one path. It looks at no file, so nothing is learnt before the verdict. */
export function planReading(
  context: ToolContext,
  written: string,
  summary: (name: string) => Sentence,
): Plan<Target> {
  const target = targetOf(context, written, 'read');
  const { path, realPath, name } = target;
  return { summary: summary(name), effects: [{ kind: 'read', path, realPath }], work: target };
}
