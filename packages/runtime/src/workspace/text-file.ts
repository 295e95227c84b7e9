import { CountersignError } from '../countersign-error.ts';
import { type FileState, fileState } from './file-change.ts';
import { endsLinesInCr } from './line-endings.ts';
import { decodeText, encodeText } from './text.ts';

type Change = (text: string) => string;

export function binaryFile(name: string): CountersignError {
  return new CountersignError(
    'binary-file',
    `${name} is a binary file, not text. Use a command that knows its format.`,
  );
}

/**
 * Bytes after a change of their text, with the same encoding and byte order mark. `change` sees lone CRs as LFs
 * where they are the line endings. `earlier` is the encoding that the file had before other changes.
 */
export function changeBytes(name: string, bytes: Buffer, change: Change, earlier?: string): Buffer {
  const decoded = decodeText(bytes, earlier);
  if (!decoded) throw binaryFile(name);
  const { text } = decoded;
  const changed = endsLinesInCr(text)
    ? change(text.replaceAll('\r', '\n')).replace(/\r?\n/g, '\r')
    : change(text);
  // A model that saw the mark elsewhere may repeat it, and the file must not get two.
  const repeated = decoded.bom && changed.startsWith('\ufeff') && !text.startsWith('\ufeff');
  return encodeText(repeated ? changed.slice(1) : changed, decoded);
}

/** A small file with another text and the same mode. No file counts as an empty one in UTF-8. */
export function changeText(name: string, before: FileState | null, change: Change): FileState {
  return fileState(changeBytes(name, before?.bytes ?? Buffer.alloc(0), change), before?.mode);
}
