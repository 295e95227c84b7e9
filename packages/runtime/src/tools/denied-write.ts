import { CountersignError } from '../countersign-error.ts';
import { displayPath } from '../workspace/paths.ts';
import type { ToolContext } from './tool.ts';

/** For a file of the tool's own, which its plan does not state. A rule that denies writing it holds all the same. */
export function refuseDeniedWrite({ ruledOut, workspace }: ToolContext, path: string): void {
  if (!ruledOut({ kind: 'write', path, realPath: path })) return;
  throw new CountersignError(
    'denied',
    `A rule denies writing ${displayPath(workspace, path)}. Tell the user.`,
  );
}
