import type { FilePatch, PatchHunk, PatchReader } from './file-patch.ts';

export const envelopeStart = /^\*\*\* Begin Patch[\s*]*$/;

/** Reads the form that starts with `*** Begin Patch`. */
export function parseEnvelope(reader: PatchReader): FilePatch[] {
  while (!reader.done && !reader.match(envelopeStart)) reader.take();
  const files: FilePatch[] = [];
  while (!reader.match(/^\*\*\* End Patch[\s*]*$/)) {
    if (reader.done) throw reader.error('It has no "*** End Patch", so it may have been cut short.');
    if (reader.match(/^\s*$/)) continue;
    const [action, path] = reader.match(/^\*\*\* (Add|Delete|Update) File: +(\S.*)$/) ?? [];
    if (!path)
      throw reader.error(
        'Expected "*** Add File:", "*** Update File:", "*** Delete File:" or a line that starts with a space, - or +.',
      );
    const name = path.trimEnd();
    if (action === 'Delete') files.push({ oldPath: name, newPath: null, hunks: [] });
    else files.push(action === 'Add' ? addition(reader, name) : update(reader, name));
  }
  while (!reader.done && !/^(\*\*\* |@@)/.test(reader.peek())) reader.take();
  if (!reader.done) throw reader.error('Put every change before one "*** End Patch".');
  return files;
}

function addition(reader: PatchReader, path: string): FilePatch {
  const lines = reader.body(() => /^[ -]/.test(reader.peek()));
  if (/^[ -]/.test(reader.peek())) throw reader.error('Each line of a new file starts with +.');
  return {
    oldPath: null,
    newPath: path,
    hunks: [{ lines: lines.map(({ text }) => ({ sign: '+', text })), anchors: [] }],
  };
}

function update(reader: PatchReader, path: string): FilePatch {
  const [moved] = reader.match(/^\*\*\* Move to: +(\S.*)$/) ?? [];
  const hunks: PatchHunk[] = [];
  for (;;) {
    const headers: string[] = [];
    while (reader.peek().startsWith('@@')) headers.push(reader.take());
    const lines = reader.body();
    if (lines.length === 0) break;
    // Models mix in the numbered headers of a unified diff, which name no line of the file.
    const anchors = headers.map((header) => header.replace(/^@@(?: -\d.*| *@@)?/, '').trim()).filter(Boolean);
    hunks.push({ lines, anchors, atEnd: reader.match(/^\*\*\* End of File\s*$/) !== undefined });
  }
  if (hunks.length === 0 && !moved) throw reader.error(`Expected a hunk for ${path}.`);
  return { oldPath: path, newPath: moved?.trimEnd() ?? path, relation: 'rename', hunks };
}
