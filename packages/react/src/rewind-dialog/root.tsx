'use client';
import { forwardRef } from 'react';
import { createPartContext, type Part, type PartProps } from '../primitives/parts.ts';
import { type Rewind, type RewindSource, useRewindState } from './use-rewind-state.ts';

const context = /* @__PURE__ */ createPartContext<Rewind>('RewindDialog.Root');

/** The state of the nearest `RewindDialog.Root`, for parts of a host's own. */
export function useRewind(): Rewind {
  return context.use();
}

/** One rewind, from its preview to its undo. It is no dialog itself, so it fits in a host's own. */
export const Root: Part<'div', RewindSource> = /* @__PURE__ */ forwardRef(function Root(
  props: PartProps<'div', RewindSource>,
  ref,
) {
  const { checkpointId, defaultScope, preview, onRewind, onRewound, loadRows, ...element } = props;
  const rewind = useRewindState(props);
  const state = rewind.outcome ? (rewind.outcome.undone ? 'undone' : 'rewound') : 'preview';
  return (
    <context.Provider value={rewind}>
      <div data-cs-part="root" data-state={state} {...element} ref={ref} />
    </context.Provider>
  );
});
