import { z } from 'zod';
import { say } from '../../phrase.ts';
import { statOf } from '../../workspace/read-state.ts';
import { listFiles } from '../../workspace/ripgrep.ts';
import { defineTool } from '../define-tool.ts';
import { globOf, splitGlob } from './glob.ts';
import { ignoredRemark, prefixOf, readableFiles } from './readable-files.ts';
import { pathSchema, patternSchema, planReading, requireFolder, targetOf } from './target.ts';
import { hiddenRemark, withRemarks } from './wording.ts';

export const findFilesTool = defineTool({
  name: 'find_files',
  description: 'Find files by name or path, with a glob.',
  guide:
    'A find_files pattern with no slash matches names at any depth (*.test.ts); one with a slash matches from the folder (src/**/*.{ts,tsx}). To look inside files, use search_codebase.',
  sideEffect: 'read',
  input: z.strictObject({
    pattern: patternSchema.describe('A glob, such as *.ts or src/**/index.*'),
    path: pathSchema.default('.').describe('The folder to look in'),
    limit: z.int().min(1).max(100_000).default(200).describe('The most paths to show'),
  }),
  output: z.object({ files: z.array(z.string()), total: z.int(), hidden: z.int(), truncated: z.boolean() }),
  plan({ pattern, path }, context) {
    const { folder, rest } = splitGlob(pattern, context.workspace, path);
    const shown = { pattern: rest.replace(/^\.\//, '') };
    return planReading(context, folder, (name) =>
      name === '.'
        ? say('file.find-all', 'Find {pattern}', shown)
        : say('file.find', 'Find {pattern} in {path}', { ...shown, path: name }),
    );
  },
  async execute(execution) {
    const { input, plan, signal } = execution;
    const folder = plan.work;
    // A folder that only the pattern names may be missing: then nothing matches.
    const exists = statOf(folder.realPath)?.isDirectory();
    if (!exists) requireFolder(targetOf(execution, input.path, 'read'));
    const [readable, matching] = exists
      ? await Promise.all([
          readableFiles(execution, folder),
          Array.fromAsync(
            listFiles(
              folder.realPath,
              [`--glob=${globOf(splitGlob(input.pattern, execution.workspace, input.path).rest)}`],
              signal,
            ),
          ),
        ])
      : [{ paths: new Set(), hidden: 0 }, []];
    const found = matching.flat().filter((path) => readable.paths.has(path));
    const prefix = prefixOf(folder.name);
    const files = found
      .sort()
      .slice(0, input.limit)
      .map((path) => prefix + path);
    const truncated = files.length < found.length;
    return {
      text: withRemarks(
        files.join('\n') || 'No files match.',
        files.length === 0 && ignoredRemark,
        hiddenRemark(readable.hidden),
        truncated && `Showing ${files.length} of ${found.length} files. Narrow the pattern or raise limit.`,
      ),
      data: { files, total: found.length, hidden: readable.hidden, truncated },
    };
  },
});
