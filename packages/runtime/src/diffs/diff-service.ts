import { setImmediate } from 'node:timers/promises';
import { type Comparison, compareIfQuick } from '@countersign/diff';
import type { DiffFile, DiffPage, RequestInput } from '@countersign/protocol';
import { LRUCache } from 'lru-cache';
import { CountersignError } from '../countersign-error.ts';
import { type FileChange, fileState } from '../workspace/file-change.ts';
import {
  applyToBytes,
  type Contents,
  decodeContents,
  type FileOutline,
  maxBytes,
  opaqueLayout,
  opaqueOutline,
  sizesOf,
  type Texts,
  textOutline,
} from './content-diff.ts';
import { DiffThread } from './diff-thread.ts';

/** Up to this many bytes a side, a few edits are found faster here than a worker could start. */
const smallBytes = 64 * 1024;

/** Warming six grammars takes a core for over a second. A page that is opening, and any diff on it, go first. */
const warmUpDelayMs = 3000;

/** A first page is kept only for the moment until its question is sent, however many questions wait. */
const keptFirstPages = 8;

/** Compares files for cards and answers. Whatever could hold up the event loop goes to a worker. */
export class DiffService {
  readonly #thread = new DiffThread();
  readonly #firstPages = new LRUCache<string, DiffPage>({ max: keptFirstPages });
  #warmUp: NodeJS.Timeout | undefined;

  /** Says that a page will ask for rows. From now on grammars and first pages are made ready ahead of it. */
  warm(): void {
    this.#warmUp ??= setTimeout(() => this.#thread.runAhead('warm'), warmUpDelayMs).unref();
  }

  /** The counts and hunks of each change. */
  async outline(changes: FileChange[]): Promise<FileOutline[]> {
    const outlines: FileOutline[] = [];
    for (const change of changes) {
      if (outlines.length > 0) await setImmediate();
      outlines.push(await this.#outline(change));
    }
    return outlines;
  }

  /** Makes the first page of a change, for `firstPage` to give. Undefined when it does not even try. */
  prepare(change: FileChange, path: string): Promise<void> | undefined {
    const [key, contents] = pairOf(change);
    if (!this.#warmUp || largest(contents) > maxBytes) return undefined;
    return this.#thread.runAhead('page', key, { path }, contents)?.then((page) => {
      if (page) this.#firstPages.set(`${key}:${path}`, page);
    });
  }

  /** The first page of a file that was prepared lately. It is no access check. */
  firstPage({ path, before, after }: DiffFile): DiffPage | undefined {
    return this.#firstPages.get(`${keyOf(before, after)}:${path}`);
  }

  /**
   * The changes with only these hunks, counted from 0 through all files. A change without hunks of text
   * counts as one. A file keeps its new name and mode when any of its hunks is chosen.
   */
  async chooseHunks(changes: FileChange[], hunks: number[]): Promise<FileChange[]> {
    const counts = (await this.outline(changes)).map((outline) => outline.hunks?.length || 1);
    const total = counts.reduce((sum, count) => sum + count, 0);
    const unknown = hunks.find((hunk) => !Number.isInteger(hunk) || hunk < 0 || hunk >= total);
    if (unknown !== undefined) {
      throw new CountersignError(
        'invalid-answer',
        `There is no hunk ${unknown}: this change has ${total}, counted from 0.`,
      );
    }

    const wanted = new Set(hunks);
    const chosen: FileChange[] = [];
    let first = 0;
    for (const [index, change] of changes.entries()) {
      const count = counts[index] as number;
      const own = Array.from({ length: count }, (_, hunk) => hunk).filter((hunk) => wanted.has(first + hunk));
      first += count;
      if (own.length === count) chosen.push(change);
      else if (own.length > 0) {
        chosen.push({ ...change, after: fileState(await this.#apply(change, own), change.after?.mode) });
      }
    }
    return chosen;
  }

  /** A page of rows. `read` is called only when the worker lacks the contents, so it can be no access check. */
  async rows(
    { before, after, ...query }: RequestInput<'diff.rows'>,
    read: (hash: string) => Promise<Uint8Array>,
  ): Promise<DiffPage> {
    const key = keyOf(before, after);
    const known = await this.#thread.run('page', key, query);
    if (known) return known;
    const contents: Contents = [
      before === null ? null : await read(before),
      after === null ? null : await read(after),
    ];
    if (largest(contents) > maxBytes) return { layout: opaqueLayout('too-large', contents), rows: [] };
    return (await this.#thread.run('page', key, query, contents)) as DiffPage;
  }

  close(): Promise<void> {
    clearTimeout(this.#warmUp);
    return this.#thread.close();
  }

  async #outline(change: FileChange): Promise<FileOutline> {
    const [key, contents] = pairOf(change);
    if (largest(contents) > maxBytes) return opaqueOutline;
    const small = compareIfSmall(contents);
    if (small === 'opaque') return opaqueOutline;
    return small ? textOutline(small.comparison) : this.#thread.run('outline', key, contents);
  }

  async #apply(change: FileChange, hunks: number[]): Promise<Buffer> {
    await setImmediate();
    const [key, contents] = pairOf(change);
    const small = compareIfSmall(contents);
    if (typeof small === 'object') return applyToBytes(small.texts, small.comparison, hunks);
    const bytes = await this.#thread.run('apply', key, contents, hunks);
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }
}

function compareIfSmall(contents: Contents): { texts: Texts; comparison: Comparison } | 'opaque' | undefined {
  if (largest(contents) > smallBytes) return undefined;
  const texts = decodeContents(contents);
  if (typeof texts === 'string') return 'opaque';
  const comparison = compareIfQuick(texts.before.text, texts.after.text);
  return comparison && { texts, comparison };
}

function pairOf({ before, after }: FileChange): [key: string, contents: Contents] {
  return [keyOf(before?.hash ?? null, after?.hash ?? null), [before?.bytes ?? null, after?.bytes ?? null]];
}

function keyOf(before: string | null, after: string | null): string {
  return `${before}:${after}`;
}

function largest(contents: Contents): number {
  return Math.max(...sizesOf(contents));
}
