import { decodeText, encodeText } from '../../../workspace/text.ts';
import { changeBytes } from '../../../workspace/text-file.ts';
import { applyHunks } from './apply-hunks.ts';
import type { PatchHunk } from './file-patch.ts';

export function patchBytes(name: string, bytes: Buffer, hunks: PatchHunk[]): Buffer {
  // git diff shows a byte order mark or a lone CR as part of a line, and then the patch is taken at its word.
  const spelledOut = hunks.some(({ lines }) => lines.some(({ text }) => /^\ufeff|\r(?!\n)/.test(text)));
  const decoded = spelledOut ? decodeText(bytes) : undefined;
  if (!decoded) return changeBytes(name, bytes, (text) => applyHunks(name, text, hunks));
  const showsMark =
    decoded.bom &&
    hunks.some(({ lines }) => lines.some(({ sign, text }) => sign !== '+' && text.startsWith('\ufeff')));
  const text = applyHunks(name, (showsMark ? '\ufeff' : '') + decoded.text, hunks);
  const bom = decoded.bom && !showsMark && !text.startsWith('\ufeff');
  return encodeText(text, { ...decoded, bom });
}
