import { badPatch, type FilePatch, PatchReader } from './file-patch.ts';
import { envelopeStart, parseEnvelope } from './parse-envelope.ts';
import { parseUnified } from './parse-unified.ts';

export function parsePatch(patch: string): FilePatch[] {
  // A CR after a header belongs to the way the patch was saved. Otherwise a CR belongs to the file's own line.
  const savedAsCrlf =
    /(?:^|\n)(?:@@|diff --git |\*\*\* )[^\n]*\r\n/.test(patch) && !/(?<!\r)\n/.test(patch.trimEnd());
  const lines = patch.replace(/^\ufeff/, '').split(savedAsCrlf ? '\r\n' : '\n');
  const reader = new PatchReader(lines);
  const files = lines.some((line) => envelopeStart.test(line)) ? parseEnvelope(reader) : parseUnified(reader);
  if (files.length > 0) return files;
  throw badPatch(
    'The patch names no file. Give a unified diff with "--- a/path", "+++ b/path" and "@@" lines, or a "*** Begin Patch" envelope.',
  );
}
