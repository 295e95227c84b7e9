import { CountersignError } from '../countersign-error.ts';
import { changeTarget } from '../tools/files/changes.ts';
import { editBytes } from '../tools/files/edit-bytes.ts';
import { notFound } from '../tools/files/target.ts';
import type { ToolContext } from '../tools/tool.ts';
import { type FileChange, type FileState, fileState } from '../workspace/file-change.ts';
import { entryOf } from '../workspace/location.ts';
import { readFileState } from '../workspace/read-state.ts';
import { changeText, withBytes } from '../workspace/text-file.ts';
import type { ChangeAction } from './action.ts';

function stateAfter(action: ChangeAction, name: string, state: FileState | null): FileState | null {
  if (action.kind === 'write') return withBytes(name, state, Buffer.from(action.content));
  if (!state) throw notFound(name);
  if (action.kind === 'delete') return null;
  if (action.kind === 'rewrite') return changeText(name, state, action.rewrite);
  const edit = { old_string: action.oldText, new_string: action.newText, replace_all: action.everywhere };
  return fileState(editBytes(name, state.bytes, edit, `In ${name}, the old text`), state.mode);
}

async function moved(context: ToolContext, change: FileChange, written: string): Promise<FileChange> {
  const { path, realPath, name } = changeTarget(context, written);
  if (realPath === change.realPath) return change;
  if (await readFileState(realPath))
    throw new CountersignError('already-exists', `${name} already exists. Update it, or delete it first.`);
  return { ...change, path, realPath, from: { path: change.path, realPath: change.realPath } };
}

/** The files as they are on disk and as the actions would leave them. A later action sees what an earlier one did. */
export async function changesOf(actions: ChangeAction[], context: ToolContext): Promise<FileChange[]> {
  const changes = new Map<string, FileChange>();
  for (const action of actions) {
    const { name, path, ...target } = changeTarget(context, action.path);
    // To delete a symlink is to act on the link.
    const realPath = action.kind === 'delete' ? entryOf(path) : target.realPath;
    const earlier = changes.get(realPath);
    const before = earlier ? earlier.before : await readFileState(realPath);
    const change = {
      path,
      realPath,
      before,
      after: stateAfter(action, name, earlier ? earlier.after : before),
    };
    const moveTo = action.kind === 'rewrite' && action.moveTo;
    changes.set(realPath, moveTo ? await moved(context, change, moveTo) : change);
  }
  return [...changes.values()];
}
