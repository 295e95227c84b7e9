import { withEndingsOf } from '../../workspace/line-endings.ts';
import { decodeText } from '../../workspace/text.ts';
import { changeBytes } from '../../workspace/text-file.ts';
import type { PatchHunk } from './patch/file-patch.ts';
import { patchBytes } from './patch/patch-bytes.ts';
import { type Edit, replaceText } from './replace-text.ts';

/** The ways in which a tool changes the text of a file. */
export type TextChange = { edit: Edit; label: string } | { hunks: PatchHunk[] } | { content: string };

export interface Rewrite {
  name: string;
  bytes: Buffer;
  change: TextChange;
  /** That of the file before the edits that led to these bytes. */
  encoding?: string;
}

/** The bytes of a file after a change, in the file's own encoding and line endings. */
export function rewrite({ name, bytes, change, encoding }: Rewrite): Buffer {
  if ('hunks' in change) return patchBytes(name, bytes, change.hunks);
  if ('edit' in change)
    return changeBytes(name, bytes, (text) => replaceText(text, change.edit, change.label), encoding);
  // A binary file has no format to pass on to the text that replaces it.
  const like = decodeText(bytes) ? bytes : Buffer.alloc(0);
  return changeBytes(name, like, (text) => withEndingsOf(text, change.content));
}
