'use client';
import type { ComponentPropsWithoutRef, KeyboardEvent } from 'react';
import { composeHandlers, type Part, part } from '../primitives/parts.ts';
import { useArtifactPanel } from './root.tsx';
import type { ArtifactTab } from './use-panel-state.ts';

function moveBetweenTabs(event: KeyboardEvent<HTMLElement>): void {
  const tabs = [...event.currentTarget.querySelectorAll<HTMLElement>('[role="tab"]')];
  const at = tabs.indexOf(event.target as HTMLElement);
  const step = getComputedStyle(event.currentTarget).direction === 'rtl' ? -1 : 1;
  const to = { ArrowRight: at + step, ArrowLeft: at - step, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  const tab = tabs.at(to % tabs.length);
  tab?.focus();
  tab?.click();
}

export const Tabs: Part<'div'> = /* @__PURE__ */ part('div', 'artifact-tabs', function useTabs(props) {
  const { t } = useArtifactPanel();
  return {
    role: 'tablist',
    'aria-label': t('artifact.views'),
    ...props,
    onKeyDown: composeHandlers(props.onKeyDown, moveBetweenTabs),
  };
});

export const Tab = /* @__PURE__ */ part<'button', { value: ArtifactTab }>(
  'button',
  'artifact-tab',
  function useTab({ value, ...props }) {
    const { tab, setTab, baseId, t } = useArtifactPanel();
    const active = tab === value;
    return {
      type: 'button',
      role: 'tab',
      id: `${baseId}-${value}-tab`,
      'aria-controls': `${baseId}-${value}`,
      'aria-selected': active,
      'data-state': active ? 'active' : 'inactive',
      tabIndex: active ? 0 : -1,
      children: t(`artifact.${value}`),
      ...props,
      onClick: composeHandlers(props.onClick, () => setTab(value)),
    };
  },
);

/** The attributes of the element that a tab shows. */
export function useTabPanel(value: ArtifactTab): ComponentPropsWithoutRef<'div'> & { 'data-state': string } {
  const { tab, baseId } = useArtifactPanel();
  const id = `${baseId}-${value}`;
  return {
    role: 'tabpanel',
    id,
    'aria-labelledby': `${id}-tab`,
    hidden: tab !== value,
    'data-state': tab === value ? 'active' : 'inactive',
  };
}
