import { CountersignError } from '../countersign-error.ts';
import { changeTarget } from '../tools/files/changes.ts';
import { Rewriter } from '../tools/files/rewriter.ts';
import { notFound } from '../tools/files/target.ts';
import type { ToolContext } from '../tools/tool.ts';
import { type FileChange, type FileState, fileState } from '../workspace/file-change.ts';
import { entryOf } from '../workspace/location.ts';
import { readFileState } from '../workspace/read-state.ts';
import { changeText } from '../workspace/text-file.ts';
import type { ChangeAction } from './action.ts';

function rewriterOf(context: ToolContext): Rewriter {
  return context.resource('external-rewriter', () => {
    const rewriter = new Rewriter();
    return { rewriter, [Symbol.asyncDispose]: () => rewriter.close() };
  }).rewriter;
}

async function stateAfter(
  action: ChangeAction,
  name: string,
  state: FileState | null,
  context: ToolContext,
): Promise<FileState | null> {
  // The other program writes the text as it is, so a change of line endings is part of what is shown.
  if (action.kind === 'write') return fileState(Buffer.from(action.content), state?.mode);
  if (!state) throw notFound(name);
  if (action.kind === 'delete') return null;
  if (action.kind === 'rewrite') return changeText(name, state, action.rewrite);
  const edit = { old_string: action.oldText, new_string: action.newText, replace_all: action.everywhere };
  return rewriterOf(context).apply(name, state, [{ edit, label: `In ${name}, the old text` }], context);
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
    const after = await stateAfter(action, name, earlier ? earlier.after : before, context);
    const change = { path, realPath, before, after };
    const moveTo = action.kind === 'rewrite' && action.moveTo;
    changes.set(realPath, moveTo ? await moved(context, change, moveTo) : change);
  }
  return [...changes.values()];
}
