import type { Strings } from '../strings/strings.tsx';

export const dialogStrings = { 'dialog.close': 'Close' } satisfies Strings;
