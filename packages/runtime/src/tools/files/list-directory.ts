import type { Dirent } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { say } from '../../phrase.ts';
import { generatedFolders } from '../../workspace/generated-folders.ts';
import { type Location, realPathOf } from '../../workspace/location.ts';
import { defineTool } from '../define-tool.ts';
import type { ToolContext } from '../tool.ts';
import { pathSchema, planReading, requireFolder } from './target.ts';
import { hiddenRemark, withRemarks } from './wording.ts';

const entrySchema = z.object({ path: z.string(), type: z.enum(['file', 'folder', 'symlink', 'other']) });
type Entry = z.infer<typeof entrySchema>;

const output = z.object({
  path: z.string(),
  /** From the listed folder. */
  entries: z.array(entrySchema),
  /** Folders that were left out as generated, or could not be opened. */
  skipped: z.array(z.string()),
  hidden: z.int(),
  truncated: z.boolean(),
});
type Listing = Omit<z.infer<typeof output>, 'path'>;

const entriesPerTurn = 2000;
const suffixes = { file: '', folder: '/', symlink: '@', other: '' };

export const listDirectoryTool = defineTool({
  name: 'list_directory',
  description: 'List the files and folders in a folder.',
  guide:
    'Use list_directory to see how a project is laid out; a folder ends in / and a symlink in @. To look into a folder that it leaves out, such as node_modules, give that as the path.',
  sideEffect: 'read',
  input: z.strictObject({
    path: pathSchema.default('.'),
    depth: z.int().min(1).max(100).default(2).describe('How many levels to show'),
    limit: z.int().min(1).max(10_000).default(500).describe('The most entries to show'),
  }),
  output,
  plan: ({ path }, context) =>
    planReading(context, path, (path) =>
      path === '.' ? say('file.list-all', 'List the workspace') : say('file.list', 'List {path}', { path }),
    ),
  async execute(execution) {
    const { input, plan } = execution;
    requireFolder(plan.work);
    const listing = await list(execution, plan.work, input.depth, input.limit);
    const { entries, skipped, hidden, truncated } = listing;
    return {
      text: withRemarks(
        entries.map(({ path, type }) => path + suffixes[type]).join('\n'),
        entries.length + skipped.length + hidden === 0 && `${plan.work.name} is empty.`,
        skipped.length > 0 &&
          `Left out: ${skipped.map((path) => `${path}/`).join(', ')}. Give one as the path to list it.`,
        hiddenRemark(hidden, 'entry', 'entries'),
        truncated &&
          `More than ${input.limit} entries: the rest is left out. List a subfolder or raise limit.`,
      ),
      data: { path: plan.work.name, ...listing },
    };
  },
});

/** Level by level, so that a limit cuts the deepest entries and one large folder does not push out its siblings. */
async function list(context: ToolContext, root: Location, depth: number, limit: number): Promise<Listing> {
  const listing: Listing = { entries: [], skipped: [], hidden: 0, truncated: false };
  const queue = [{ folder: '', level: 1 }];
  for (const { folder, level } of queue) {
    context.signal.throwIfAborted();
    const found: Entry[] = [];
    const entries = await readdir(join(root.realPath, folder), { withFileTypes: true }).catch((error) => {
      if (!folder) throw error;
      listing.skipped.push(folder.slice(0, -1));
      return [];
    });
    const above = { path: join(root.path, folder, sep), realPath: join(root.realPath, folder, sep) };
    for (const [index, entry] of entries.entries()) {
      if (index % entriesPerTurn === entriesPerTurn - 1) await setImmediate();
      const [path, type] = [folder + entry.name, typeOf(entry)];
      if (!context.mayRead(locationOf(above, entry.name, type))) listing.hidden++;
      else if (type === 'folder' && generatedFolders.has(entry.name)) listing.skipped.push(path);
      else found.push({ path, type });
    }
    const shown = inOrder(found).slice(0, limit - listing.entries.length);
    listing.entries.push(...shown);
    listing.truncated = shown.length < found.length;
    if (listing.truncated) break;
    for (const { path, type } of shown) {
      if (type === 'folder' && level < depth) queue.push({ folder: `${path}/`, level: level + 1 });
    }
  }
  listing.entries = inOrder(listing.entries);
  listing.skipped.sort();
  return listing;
}

/** The paths of `above` end in a separator. */
function locationOf(above: Location, name: string, type: Entry['type']): Location {
  const location = { path: above.path + name, realPath: above.realPath + name };
  try {
    return type === 'symlink' ? { ...location, realPath: realPathOf(location.realPath) } : location;
  } catch {
    // A loop of links leads nowhere, and is judged where it stands.
    return location;
  }
}

function typeOf(entry: Dirent): Entry['type'] {
  if (entry.isDirectory()) return 'folder';
  if (entry.isSymbolicLink()) return 'symlink';
  return entry.isFile() ? 'file' : 'other';
}

function inOrder(entries: Entry[]): Entry[] {
  // The slash keeps a folder next to what is in it.
  return entries
    .map((entry) => ({ entry, key: entry.type === 'folder' ? `${entry.path}/` : entry.path }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ entry }) => entry);
}
