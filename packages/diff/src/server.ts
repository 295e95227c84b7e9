import { bundledLanguages } from 'shiki/langs';
import type { Highlighter } from './grammar.ts';
import { createHighlighter } from './highlighter.ts';

/** Every language of shiki. Too much for a bundler: pages use browser.ts. */
export function createServerHighlighter(): Highlighter {
  return createHighlighter(bundledLanguages);
}
