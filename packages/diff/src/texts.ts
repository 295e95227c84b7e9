import type { DiffFile, DiffPage, RequestInput } from '@countersign/protocol';
import { compare, outline } from './comparison.ts';
import { lazyHighlighter } from './lazy-highlighter.ts';
import { DiffPages } from './pages.ts';

/** One file as it was and as it will be. Null means that there is no file. */
export interface TextChange {
  path: string;
  oldPath?: string;
  before: string | null;
  after: string | null;
}

const highlighter = /* @__PURE__ */ lazyHighlighter(async () => {
  const { createBrowserHighlighter } = await import('./browser.ts');
  return createBrowserHighlighter();
});

let lastId = 0;

/**
 * Stands in for the runtime where the texts are at hand: in a page with no server, a story or a test.
 *
 * @example
 * const diffs = new TextDiffs();
 * const file = diffs.add({ path: 'a.ts', before: 'let a;\n', after: 'let b;\n' });
 * const { rows } = await diffs.rows({ path: file.path, before: file.before, after: file.after });
 */
export class TextDiffs {
  readonly #ids = new Map<string, string>();
  readonly #texts = new Map<string | null, string>([[null, '']]);
  readonly #pages = new Map<string, DiffPages>();

  /** Describes a change as the runtime would, with ids in the place of hashes. */
  add({ path, oldPath, ...texts }: TextChange): DiffFile {
    const before = this.#idOf(texts.before);
    const after = this.#idOf(texts.after);
    const kept = oldPath === undefined ? 'modified' : 'renamed';
    const status = before === null ? 'added' : after === null ? 'deleted' : kept;
    return { path, oldPath, status, before, after, ...outline(this.#pagesOf(before, after).comparison) };
  }

  /** Answers as the request `diff.rows` does. Any two texts that were added can be compared. */
  async rows({ before, after, ...query }: RequestInput<'diff.rows'>): Promise<DiffPage> {
    // Colouring comes in slices, and the page gets to paint between them.
    if (query.patient) await new Promise((resolve) => setTimeout(resolve));
    return this.#pagesOf(before, after).page(query, highlighter);
  }

  #idOf(text: string | null): string | null {
    if (text === null) return null;
    const id = this.#ids.get(text) ?? `text-${++lastId}`;
    this.#ids.set(text, id);
    this.#texts.set(id, text);
    return id;
  }

  #pagesOf(before: string | null, after: string | null): DiffPages {
    const key = `${before}:${after}`;
    const pages = this.#pages.get(key) ?? new DiffPages(compare(this.#text(before), this.#text(after)));
    this.#pages.set(key, pages);
    return pages;
  }

  #text(id: string | null): string {
    const text = this.#texts.get(id);
    if (text === undefined) throw new RangeError(`No text was added under the id ${id}.`);
    return text;
  }
}
