import { z } from 'zod';
import type { Toolset } from '../toolset.ts';
import { applyPatchTool } from './apply-patch.ts';
import { editFileTool } from './edit-file.ts';
import { findFilesTool } from './find-files.ts';
import { listDirectoryTool } from './list-directory.ts';
import { readFileTool } from './read-file.ts';
import { Rewriter } from './rewriter.ts';
import { searchCodebaseTool } from './search-codebase.ts';
import { viewImageTool } from './view-image.ts';
import { writeFileTool } from './write-file.ts';

export const fileOptionsSchema = z.object({
  requireRead: z
    .enum(['overwrite', 'edit', 'never'])
    .default('overwrite')
    .describe('What needs a file to have been read in the session, and to be unchanged since'),
});
export type FileOptions = z.output<typeof fileOptionsSchema>;

export function fileTools({ requireRead }: FileOptions): Toolset & { rewriter: Rewriter } {
  const rewriter = new Rewriter();
  const changing = {
    rewriter,
    mustRead: { overwrite: requireRead !== 'never', edit: requireRead === 'edit' },
  };
  return {
    tools: [
      readFileTool,
      viewImageTool,
      listDirectoryTool,
      findFilesTool,
      searchCodebaseTool,
      writeFileTool(changing),
      editFileTool(changing),
      applyPatchTool(changing),
    ],
    rewriter,
    close: () => rewriter.close(),
  };
}
