'use client';
import { forwardRef, lazy, Suspense, useState } from 'react';
import { expandIcon, Icon } from '../primitives/icons.tsx';
import { composeHandlers, type Part, type PartProps } from '../primitives/parts.ts';
import { useDiff } from './root.tsx';

const FullScreenDiff = /* @__PURE__ */ lazy(() => import('./full-screen-diff.tsx'));

/** Opens the same diff, with the same choice of hunks, over the whole window. */
export const FullScreen: Part<'button'> = /* @__PURE__ */ forwardRef(function FullScreen(
  props: PartProps<'button'>,
  ref,
) {
  const { t, loadRows } = useDiff();
  const [opener, setOpener] = useState<HTMLElement>();
  const label = props.children ? undefined : t('diffPreview.fullScreen');
  return (
    <>
      <button
        type="button"
        data-cs-part="diff-full-screen"
        aria-haspopup="dialog"
        aria-label={label}
        title={label}
        {...props}
        ref={ref}
        onClick={composeHandlers(props.onClick, (event) => setOpener(event.currentTarget))}
      >
        {props.children ?? <Icon path={expandIcon} />}
      </button>
      {opener && loadRows && (
        <Suspense>
          <FullScreenDiff opener={opener} onClose={() => setOpener(undefined)} />
        </Suspense>
      )}
    </>
  );
});
