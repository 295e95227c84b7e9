export { RewindDialog, type RewindDialogProps } from './rewind-dialog.tsx';
export { useRewind } from './root.tsx';
export { rewindDialogStrings } from './strings.ts';
export type { Rewind, RewindRequest, RewindScope, RewindSource } from './use-rewind-state.ts';
