import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { say } from '../../phrase.ts';
import { notAFile } from '../../workspace/read-state.ts';
import { defineTool } from '../define-tool.ts';
import { expressionOf, goesBeyondAscii } from './expression.ts';
import { type FoundLine, foundLineSchema, foundLines, type Search } from './found-lines.ts';
import { fromFolder, globOf } from './glob.ts';
import { pageBytes } from './page.ts';
import { ignoredRemark, prefixOf, readableFiles } from './readable-files.ts';
import { pathSchema, patternSchema, planReading, statTarget } from './target.ts';
import { count, hiddenRemark, withRemarks } from './wording.ts';

export const searchCodebaseTool = defineTool({
  name: 'search_codebase',
  description: 'Search the text of files with a regular expression.',
  guide:
    'search_codebase takes a ripgrep expression and matches within one line. Set literal for text with ( [ . or *. Narrow it with path and glob before you raise limit. A match is path:line:text and context is path-line-text.',
  sideEffect: 'read',
  input: z.strictObject({
    pattern: patternSchema.describe('A regular expression, or plain text with literal'),
    path: pathSchema.default('.').describe('The folder or file to search'),
    glob: patternSchema.optional().describe('Only files that match, such as *.ts; a leading ! excludes'),
    ignore_case: z.boolean().optional().describe('Match either case'),
    literal: z.boolean().optional().describe('Take the pattern as plain text'),
    context: z.int().min(0).max(50).default(0).describe('Lines to show before and after each match'),
    limit: z.int().min(1).max(10_000).default(100).describe('The most matching lines to show'),
  }),
  output: z.object({ matches: z.array(foundLineSchema), hidden: z.int(), truncated: z.boolean() }),
  plan: ({ pattern, path }, context) =>
    planReading(context, path, (path) =>
      path === '.'
        ? say('file.search-all', 'Search for {pattern}', { pattern })
        : say('file.search', 'Search {path} for {pattern}', { path, pattern }),
    ),
  async execute(execution) {
    const { input, plan, signal } = execution;
    const { name, realPath } = plan.work;
    const stats = statTarget(plan.work);
    if (!stats.isFile() && !stats.isDirectory()) throw notAFile(name, stats);
    const inFolder = stats.isDirectory();
    // It runs beside the search, whose first result waits for it. A failure shows where it is awaited.
    const listing = inFolder ? readableFiles(execution, plan.work) : undefined;
    listing?.catch(() => {});
    const where = inFolder ? { cwd: realPath } : { cwd: dirname(realPath), file: basename(realPath) };
    const search: Search = {
      matching: [
        `--regexp=${expressionOf(input)}`,
        `--context=${input.context}`,
        `--max-count=${input.limit + 1}`,
        // A file that is asked for by name is searched even if it has a NUL, as a log may after a crash.
        ...(inFolder ? [] : ['--text']),
        ...(input.ignore_case ? ['--ignore-case'] : []),
      ],
      choosing: input.glob ? [`--glob=${globOf(fromFolder(input.glob, [name, plan.work.path]))}`] : [],
      beyondAscii: goesBeyondAscii(input),
      mayShow: async (path) => (await listing)?.paths.has(path) ?? true,
    };

    const lines: FoundLine[] = [];
    let [matched, room, truncated] = [0, pageBytes, false];
    for await (const found of foundLines(search, { ...where, signal })) {
      const line = { ...found, path: inFolder ? prefixOf(name) + found.path : name };
      room -= Buffer.byteLength(format(line)) + 1;
      truncated = room < 0 || (!line.context && ++matched > input.limit);
      if (truncated) break;
      lines.push(line);
    }
    // Files are searched in parallel, and arrive in any order.
    lines.sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
    const matches = lines.filter((line) => !line.context);
    const hidden = (await listing)?.hidden ?? 0;
    return {
      text: withRemarks(
        lines.map(format).join('\n') || 'No matches.',
        inFolder && lines.length === 0 && ignoredRemark,
        hiddenRemark(hidden),
        truncated &&
          `Truncated after ${count(matches.length, 'match', 'matches')}. Narrow the pattern, path or glob${room < 0 ? '' : ', or raise limit'}.`,
      ),
      data: { matches, hidden, truncated },
    };
  },
});

function format({ path, line, text, context }: FoundLine): string {
  return [path, line, text].join(context ? '-' : ':');
}
