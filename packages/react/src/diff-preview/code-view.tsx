'use client';
import type { ReactNode } from 'react';
import { classNames, type PartProps } from '../primitives/parts.ts';
import { visibleString } from '../primitives/visible-text.tsx';
import { type DiffOptions, Root } from './root.tsx';
import { Viewport } from './viewport.tsx';

export type CodeViewProps = PartProps<
  'div',
  Pick<DiffOptions, 'fill' | 'loadRows'> & {
    /** Chooses the colours. */
    path: string;
    /** The text itself, which is coloured in the page. */
    text?: string;
    /** Or the hash of a content that the runtime holds, and colours. */
    hash?: string;
  }
>;

/** One text with line numbers and colours, windowed as a diff is. */
export function CodeView({ path, text = '', hash, className, ...props }: CodeViewProps): ReactNode {
  const source: DiffOptions = hash
    ? { files: [{ path, status: 'modified', before: hash, after: hash }] }
    : { path, before: text, after: text };
  return (
    <Root {...props} {...source} whole className={classNames('cs cs-diff cs-diff-code', className)}>
      <Viewport aria-label={visibleString(path)} aria-keyshortcuts={undefined} />
    </Root>
  );
}
