import { badPatch, type FilePatch, type PatchHunk, type PatchReader } from './file-patch.ts';

const gitHeader =
  /^(old mode|new mode|new file mode|deleted file mode|rename from|rename to|copy from|copy to|index|similarity index|dissimilarity index) (.*)$/;
const binaryHeader = /^(Binary files .* differ|GIT binary patch)$/;
/** A tab, or the spaces that it became when the patch was copied. */
const beforeTime = /\t| (?=\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)/;
/** Beside `a/` and `b/`, git's `diff.mnemonicPrefix` writes these. */
const mnemonicPair = /^diff --git "?([ciow])\/(.*) "?(?!\1)[ciow]\/\2$/;
const escapes: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Reads unified diffs, with or without git's headers. Prose before and between files is passed over. */
export function parseUnified(reader: PatchReader): FilePatch[] {
  const files: FilePatch[] = [];
  while (!reader.done) {
    const line = reader.peek();
    if (line.startsWith('diff --git ')) files.push(gitFile(reader));
    else if (atNames(reader)) files.push({ ...names(reader), hunks: hunks(reader) });
    else if (binaryHeader.test(line)) throw reader.error('Binary files cannot be patched.');
    else if (line.startsWith('@@') && files.length === 0)
      throw reader.error('A hunk needs "--- path" and "+++ path" lines before it.');
    // Passing over these would apply part of a hunk, and drop the rest without a word.
    else if (/^([+-]|@@)/.test(line) && line !== '-- ' && files.length > 0) {
      throw reader.error('It stands outside any hunk. Each line of a hunk starts with a space, - or +.');
    } else reader.take();
  }
  return files;
}

function atNames(reader: PatchReader): boolean {
  return reader.peek().startsWith('--- ') && reader.peek(1).startsWith('+++ ');
}

function names(reader: PatchReader, mnemonic = false): Omit<FilePatch, 'hunks'> {
  const [oldPath = null, newPath = null] = [reader.take(), reader.take()].map((line) => {
    const [name = '', time = ''] = line.slice('--- '.length).split(beforeTime);
    // diff -N dates a missing file at the epoch.
    return name.trim() === '/dev/null' || Date.parse(time) === 0 ? null : unquote(name.trim());
  });
  if (!oldPath && !newPath) throw reader.error('It names no file.', -1);
  if (!mnemonic && !((oldPath ?? 'a/').startsWith('a/') && (newPath ?? 'b/').startsWith('b/')))
    return { oldPath, newPath, relation: 'either' };
  return { oldPath: oldPath?.slice(2) ?? null, newPath: newPath?.slice(2) ?? null, relation: 'rename' };
}

function gitFile(reader: PatchReader): FilePatch {
  const mnemonic = mnemonicPair.test(reader.peek());
  // Only a file that keeps its name needs this line, and then its two halves are equally long.
  const both = reader.take().slice('diff --git '.length);
  const path = unquote(both.slice(Math.ceil(both.length / 2))).replace(mnemonic ? /^.\// : /^b\//, '');
  const headers = new Map<string | undefined, string>();
  for (let found = reader.match(gitHeader); found; found = reader.match(gitHeader))
    headers.set(found[0], unquote(found[1] ?? ''));

  const mode = headers.get('new mode') ?? headers.get('new file mode');
  if (/^1[26]0000$/.test(mode ?? headers.get('index')?.split(' ')[1] ?? '')) {
    throw badPatch(`${path} is a symlink or a submodule in this patch. Use a command for it.`);
  }
  const deleted = headers.has('deleted file mode');
  if (deleted) reader.match(binaryHeader);
  const named = atNames(reader) ? names(reader, mnemonic) : undefined;
  if (!named && !path) throw reader.error('It names no file.', -1);
  const file: FilePatch = {
    oldPath: headers.has('new file mode') ? null : path,
    newPath: deleted ? null : path,
    ...named,
    executable: mode === undefined ? undefined : mode.endsWith('755'),
    hunks: named || reader.peek().startsWith('@@') ? hunks(reader) : [],
  };
  for (const relation of ['rename', 'copy'] as const) {
    const [oldPath, newPath] = [headers.get(`${relation} from`), headers.get(`${relation} to`)];
    if (oldPath && newPath) return { ...file, oldPath, newPath, relation };
  }
  return file;
}

function hunks(reader: PatchReader): PatchHunk[] {
  // A removed "-- a" and an added "++ b" look like the names of the next file, but no hunk header follows them.
  const atNextFile = (): boolean => atNames(reader) && reader.peek(2).startsWith('@@');
  const atSignature = (): boolean => reader.peek() === '-- ' && /^\d+\.\d/.test(reader.peek(1));
  const found: PatchHunk[] = [];
  while (reader.peek().startsWith('@@')) {
    const [, line] = /^@@ -(\d+)/.exec(reader.take()) ?? [];
    const lines = reader.body(() => atNextFile() || atSignature());
    if (lines.length === 0) throw reader.error('Expected a line that starts with a space, - or +.');
    // The header of a pure insertion names the line before it.
    const before = lines.every(({ sign }) => sign === '+') ? 0 : 1;
    found.push({
      lines,
      anchors: [],
      start: line === undefined ? undefined : Math.max(0, Number(line) - before),
    });
  }
  if (found.length === 0) throw reader.error('Expected a hunk that starts with @@.');
  return found;
}

/** Git quotes a path with unusual characters as C does, byte by byte. */
function unquote(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
