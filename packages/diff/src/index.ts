export {
  applyHunks,
  type Comparison,
  compare,
  compareIfQuick,
  lineBreakOf,
  type Outline,
  outline,
  splitLines,
} from './comparison.ts';
export type { Highlighter } from './grammar.ts';
export { lazyHighlighter } from './lazy-highlighter.ts';
export { DiffPages } from './pages.ts';
