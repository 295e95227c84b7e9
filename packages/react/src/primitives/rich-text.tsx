import { Fragment, type ReactNode } from 'react';
import type { StringValues } from '../strings/strings.tsx';

export interface RichTextProps {
  /** Gives the string for these values: `(holes) => t('key', holes)`. */
  fill(holes: StringValues): string;
  values: Record<string, ReactNode>;
}

/** A replaceable string with elements in its holes, in whatever order the language wants them. */
export function RichText({ fill, values }: RichTextProps): ReactNode {
  const holes = Object.fromEntries(Object.keys(values).map((name) => [name, `\0${name}\0`]));
  return fill(holes)
    .split('\0')
    .map((piece, index) => (index % 2 ? <Fragment key={piece}>{values[piece]}</Fragment> : piece));
}
