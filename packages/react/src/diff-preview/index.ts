export type { TextChange } from '@countersign/diff/texts';
export { CodeView, type CodeViewProps } from './code-view.tsx';
export { DiffPreview, type DiffPreviewProps } from './diff-preview.tsx';
export { countHunks } from './items.ts';
export { type DiffOptions, useDiff } from './root.tsx';
export type { LoadRows } from './row-store.ts';
export { SideBySideDiff } from './side-by-side-diff.tsx';
export { diffPreviewStrings } from './strings.ts';
