import { constants } from 'node:fs';
import type { DiffFile } from '@countersign/protocol';
import type { StoredChange } from '../store/contents.ts';
import { displayPath } from '../workspace/paths.ts';

const isLink = (mode = 0): boolean => (mode & constants.S_IFMT) === constants.S_IFLNK;

/** A change as a card lists it. It goes by the real path, so that a symlink cannot pass one file off as another. */
export function diffFileOf(workspace: string, { realPath, from, before, after }: StoredChange): DiffFile {
  const modeChanges = before?.mode !== undefined && after?.mode !== undefined && before.mode !== after.mode;
  const newProgram = !before && ((after?.mode ?? 0) & 0o111) !== 0;
  const showModes = modeChanges || newProgram || isLink(before?.mode) || isLink(after?.mode);
  return {
    path: displayPath(workspace, realPath),
    oldPath: from && displayPath(workspace, from.realPath),
    status: from ? 'renamed' : !before ? 'added' : after ? 'modified' : 'deleted',
    before: before?.hash ?? null,
    after: after?.hash ?? null,
    ...(showModes && { oldMode: before?.mode, newMode: after?.mode }),
  };
}
