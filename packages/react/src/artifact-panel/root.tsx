'use client';
import { forwardRef } from 'react';
import { createPartContext, type Part, type PartProps } from '../primitives/parts.ts';
import { visibleString } from '../primitives/visible-text.tsx';
import { type ArtifactPanelOptions, type ArtifactPanelState, usePanelState } from './use-panel-state.ts';

const context = /* @__PURE__ */ createPartContext<ArtifactPanelState>('ArtifactPanel.Root');

/** The state of the nearest `ArtifactPanel.Root`, for parts of a host's own. */
export function useArtifactPanel(): ArtifactPanelState {
  return context.use();
}

export const Root: Part<'section', ArtifactPanelOptions> = /* @__PURE__ */ forwardRef(function Root(
  props: PartProps<'section', ArtifactPanelOptions>,
  ref,
) {
  const { artifacts, open, defaultOpen, onOpenChange, artifactId, onArtifactChange, ...others } = props;
  const { defaultTab, onSendError, onRestore, ...attributes } = others;
  const panel = usePanelState(props);
  if (!panel) return null;
  return (
    <context.Provider value={panel}>
      <section
        data-cs-part="artifact-panel"
        data-state={panel.tab}
        data-kind={panel.artifact.kind}
        aria-label={panel.t('artifact.panel', { title: visibleString(panel.artifact.title) })}
        {...attributes}
        ref={ref}
      />
    </context.Provider>
  );
});
