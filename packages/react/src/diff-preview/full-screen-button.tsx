'use client';
import { forwardRef, useState } from 'react';
import { expandIcon, Icon } from '../primitives/icons.tsx';
import { onDemand } from '../primitives/on-demand.tsx';
import { composeHandlers, type Part, type PartProps } from '../primitives/parts.ts';
import { useDiff } from './root.tsx';

const FullScreenDiff = /* @__PURE__ */ onDemand(
  async () => (await import('./full-screen-diff.tsx')).FullScreenDiff,
);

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
      {opener && loadRows && <FullScreenDiff opener={opener} onClose={() => setOpener(undefined)} />}
    </>
  );
});
