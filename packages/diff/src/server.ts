import { createOnigurumaEngine } from 'shiki/engine/oniguruma';
import { bundledLanguages } from 'shiki/langs';
import type { Highlighter } from './grammar.ts';
import { createHighlighter } from './highlighter.ts';

/** Every language of shiki, on its WebAssembly engine. Too much for a bundler: pages use browser.ts. */
export async function createServerHighlighter(): Promise<Highlighter> {
  return createHighlighter(await createOnigurumaEngine(import('shiki/wasm')), bundledLanguages);
}
