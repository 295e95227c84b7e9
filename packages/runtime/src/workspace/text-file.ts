import { CountersignError } from '../countersign-error.ts';
import { type FileState, fileState } from './file-change.ts';
import { endsLinesInCr } from './line-endings.ts';
import { maxFileBytes, tooLarge } from './read-state.ts';
import { decodeText, encodeText, plainUtf8 } from './text.ts';

export function binaryFile(name: string): CountersignError {
  return new CountersignError(
    'binary-file',
    `${name} is a binary file, not text. Use a command that knows its format.`,
  );
}

/**
 * A file after a change of its text, saved as it was: same encoding, byte order mark and mode. No file counts as
 * an empty one. `change` sees lone CRs as LFs where they are the file's line endings.
 */
export async function changeText(
  name: string,
  before: FileState | null,
  change: (text: string) => string | Promise<string>,
): Promise<FileState> {
  const decoded = before ? decodeText(before.bytes) : { text: '', ...plainUtf8 };
  if (!decoded) throw binaryFile(name);
  const { text } = decoded;
  const changed = endsLinesInCr(text)
    ? (await change(text.replaceAll('\r', '\n'))).replace(/\r?\n/g, '\r')
    : await change(text);
  // A model that saw the mark elsewhere may repeat it, and the file must not get two.
  const repeated = decoded.bom && changed.startsWith('\ufeff') && !text.startsWith('\ufeff');
  const bytes = encodeText(repeated ? changed.slice(1) : changed, decoded);
  if (bytes.length > maxFileBytes) throw tooLarge(name, bytes.length);
  return fileState(bytes, before?.mode);
}
