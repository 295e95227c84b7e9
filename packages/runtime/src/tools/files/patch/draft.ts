import { CountersignError } from '../../../countersign-error.ts';
import type { FileChange, FileState } from '../../../workspace/file-change.ts';
import { entryOf } from '../../../workspace/location.ts';
import { isLink, readFileState } from '../../../workspace/read-state.ts';
import { decodeText } from '../../../workspace/text.ts';
import type { ToolContext } from '../../tool.ts';
import { type Changing, changeTarget } from '../changes.ts';
import { requireSeen } from '../seen.ts';
import { notFound, type Target } from '../target.ts';
import { badPatch, type FilePatch, type PatchHunk } from './file-patch.ts';

interface DraftFile extends Target {
  before: FileState | null;
  after: FileState | null;
  movedFrom?: DraftFile;
  /** The patch deletes it without showing what it held. */
  discarded?: boolean;
}

const regularFile = 0o100644;

/** The files as a patch leaves them, in memory. A later part of the patch sees what an earlier one did. */
export class Draft {
  readonly #files = new Map<string, DraftFile>();
  readonly #context: ToolContext;
  readonly #changing: Changing;

  constructor(context: ToolContext, changing: Changing) {
    this.#context = context;
    this.#changing = changing;
  }

  async apply(patch: FilePatch): Promise<void> {
    const { oldPath, newPath, relation, hunks, executable } = patch;
    if (relation === 'either' && oldPath !== null && newPath !== null && oldPath !== newPath) {
      // `diff -u a.orig a` names one file twice, and the name that exists is meant.
      const path = (await this.#open(newPath)).after ? newPath : oldPath;
      return this.apply({ ...patch, oldPath: path, newPath: path });
    }
    // To delete or rename a symlink is to act on the link. To edit it is to act on the file that it leads to.
    const leaves = oldPath !== newPath && relation !== 'copy';
    const source = oldPath === null ? undefined : await this.#open(oldPath, leaves);
    const old = source?.after ?? null;
    const fromNothing =
      oldPath === newPath &&
      hunks.length > 0 &&
      hunks.every((hunk) => hunk.start === 0 && hunk.lines.every(({ sign }) => sign === '+'));
    if (source && !old && !fromNothing) throw notFound(source.name);
    if (source?.before && this.#changing.mustRead.edit && !isLink(source.before.mode))
      await requireSeen(this.#context, source, source.before);

    const target = newPath === null ? undefined : await this.#open(newPath);
    if (target?.after && target !== source) {
      throw new CountersignError(
        'already-exists',
        `${target.name} already exists. Update it, or delete it first. No file was changed.`,
      );
    }
    const name = (source ?? target)?.name ?? '';
    if (target && isLink(old?.mode) && hunks.length > 0)
      throw badPatch(`${name} is a symlink. Rename it and edit its target in separate steps.`);
    const state =
      !source && target?.discarded
        ? await this.#overwritten(target, hunks)
        : await this.#patched(name, old, hunks);
    if (!target && hunks.length > 0 && decodeText(state.bytes)?.text !== '') {
      throw new CountersignError(
        'no-match',
        `${name} holds more than the lines that the patch deletes. Read it again. No file was changed.`,
      );
    }
    if (source && relation !== 'copy') source.after = null;
    if (source && !target && hunks.length === 0) source.discarded = !isLink(source.before?.mode);
    if (!target) return;
    target.after = executable === undefined ? state : withExecutable(state, executable);
    if (source && source !== target) target.movedFrom = source;
  }

  changes(): FileChange[] {
    const changes = new Map<DraftFile, FileChange>();
    for (const file of this.#files.values()) {
      const { path, realPath, before, after } = file;
      if (before?.hash !== after?.hash || before?.mode !== after?.mode)
        changes.set(file, { path, realPath, before, after });
    }
    for (const [{ movedFrom: source }, change] of changes) {
      if (!source || source.after || change.before || !changes.delete(source)) continue;
      Object.assign(change, {
        before: source.before,
        from: { path: source.path, realPath: source.realPath },
      });
    }
    return [...changes.values()];
  }

  async #patched(name: string, old: FileState | null, hunks: PatchHunk[]): Promise<FileState> {
    return old && hunks.length === 0
      ? old
      : this.#changing.rewriter.apply(name, old, [{ hunks }], this.#context);
  }

  /** To delete a file and add it again is to overwrite it, on the same terms as with write_file. */
  async #overwritten(file: DraftFile, hunks: PatchHunk[]): Promise<FileState> {
    const { rewriter, mustRead } = this.#changing;
    if (file.before && mustRead.overwrite) await requireSeen(this.#context, file, file.before);
    const content = (await this.#patched(file.name, null, hunks)).bytes.toString();
    return rewriter.apply(file.name, file.before, [{ content }], this.#context);
  }

  async #open(written: string, linkItself = false): Promise<DraftFile> {
    const target = changeTarget(this.#context, written);
    const realPath = linkItself ? entryOf(target.path) : target.realPath;
    const known = this.#files.get(realPath);
    if (known) return known;
    const before = await readFileState(realPath);
    const file = { ...target, realPath, before, after: before };
    this.#files.set(realPath, file);
    return file;
  }
}

/** Whoever may read the file may run it, as with git. */
function withExecutable(state: FileState, executable: boolean): FileState {
  if (state.mode === undefined && !executable) return state;
  const mode = state.mode ?? regularFile;
  return { ...state, mode: executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111 };
}
