import { setImmediate } from 'node:timers/promises';
import { SubprocessPool } from '../../subprocess/pool.ts';
import { formatOf } from '../../workspace/encoding.ts';
import { type FileState, hashInSlices } from '../../workspace/file-change.ts';
import { maxFileBytes, tooLarge } from '../../workspace/read-state.ts';
import { spanOfMatches } from './match-span.ts';
import { type Rewrite, rewrite, type TextChange } from './rewrite.ts';

const maxQuickBytes = 2 ** 20;
/** In a text that repeats itself, a search may compare every place with the whole of what it looks for. */
const maxQuickComparisons = 2 ** 26;

function isQuick({ bytes, change }: Rewrite): boolean {
  if ('content' in change) return bytes.length + change.content.length <= 2 * maxQuickBytes;
  const sought =
    'edit' in change
      ? change.edit.old_string.length
      : change.hunks.reduce((sum, { lines }) => sum + lines.length, 0);
  return bytes.length <= maxQuickBytes && bytes.length * sought <= maxQuickComparisons;
}

/** Of a UTF-8 file, an edit decodes only the lines that it could touch. Undefined where that will not do. */
function editInPart(job: Rewrite): Buffer | undefined {
  const { bytes, change } = job;
  const span = 'edit' in change && spanOfMatches(bytes, change.edit.old_string);
  if (!span) return undefined;
  const [start, end] = span;
  const part = { ...job, bytes: bytes.subarray(start, end) };
  try {
    return isQuick(part)
      ? Buffer.concat([bytes.subarray(0, start), rewrite(part), bytes.subarray(end)])
      : undefined;
  } catch {
    // An error must name the lines and near matches of the whole file.
    return undefined;
  }
}

/** Works out changes of text: at once when that is quick, and else in a process that holds up no other call. */
export class Rewriter {
  readonly #pool = new SubprocessPool<Rewrite, Buffer>(import.meta.filename, 'rewrite-process', 2);

  /** A file after these changes, each made to the result of the one before. No file counts as an empty one. */
  async apply(
    name: string,
    before: FileState | null,
    changes: TextChange[],
    context: { signal: AbortSignal },
  ): Promise<FileState> {
    let bytes = before?.bytes ?? Buffer.alloc(0);
    const encoding = changes.length > 1 ? formatOf(bytes)?.encoding : undefined;
    for (const [index, change] of changes.entries()) {
      if (index > 0 || bytes.length > 4 * maxQuickBytes)
        await setImmediate(undefined, { signal: context.signal });
      const job = { name, bytes, change, encoding };
      bytes = editInPart(job) ?? (isQuick(job) ? rewrite(job) : await this.#pool.run(job, context.signal));
      if (bytes.length > maxFileBytes) throw tooLarge(name, bytes.length);
    }
    return { bytes, hash: await hashInSlices(bytes), mode: before?.mode };
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
