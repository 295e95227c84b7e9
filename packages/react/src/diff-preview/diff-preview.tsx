'use client';
import { forwardRef } from 'react';
import { classNames, type Part, type PartProps } from '../primitives/parts.ts';
import { Counts, Title } from './file-title.tsx';
import { FullScreen } from './full-screen-button.tsx';
import { type DiffOptions, Root } from './root.tsx';
import { Viewport } from './viewport.tsx';

export interface DiffLook {
  /** With false, there is no line of path and counts above the rows. Several files keep their own. */
  header?: boolean;
}

export type DiffPreviewProps = PartProps<'div', DiffOptions & DiffLook>;

const Styled: Part<'div', DiffOptions & DiffLook> = /* @__PURE__ */ forwardRef(function DiffPreview(
  { header = true, className, ...props }: DiffPreviewProps,
  ref,
) {
  return (
    <Root {...props} ref={ref} className={classNames('cs cs-diff', className)}>
      <div className={header ? 'cs-diff-toolbar' : 'cs-diff-corner'}>
        {header && <Title />}
        {header && <Counts />}
        <FullScreen />
      </div>
      <Viewport />
    </Root>
  );
});

/**
 * The changes to one or more files. Only the rows in sight are fetched and drawn.
 *
 * @example
 * <DiffPreview files={approval.preview.files} hunks={hunks} onHunksChange={setHunks} />
 * <DiffPreview path="src/user.ts" before={oldText} after={newText} />
 */
export const DiffPreview: typeof Styled & {
  Root: typeof Root;
  Title: typeof Title;
  Counts: typeof Counts;
  FullScreen: typeof FullScreen;
  Viewport: typeof Viewport;
} = /* @__PURE__ */ Object.assign(Styled, { Root, Title, Counts, FullScreen, Viewport });
