'use client';
import type { PlanStep } from '@countersign/protocol';
import { forwardRef } from 'react';
import { Icon } from '../primitives/icons.tsx';
import { createPartContext, type Part, type PartProps, part } from '../primitives/parts.ts';
import {
  type Disclosure,
  type DisclosureOptions,
  triggerProps,
  useDisclosure,
} from '../primitives/use-disclosure.ts';
import { VisibleText } from '../primitives/visible-text.tsx';
import { useSessionState } from '../provider/hooks.ts';
import { useStrings } from '../strings/strings.tsx';
import { planViewStrings } from './strings.ts';

export interface PlanOptions extends DisclosureOptions {
  /** Defaults to the `plan` of the provider's session. */
  steps?: readonly PlanStep[];
}

export interface PlanState extends Disclosure {
  steps: readonly PlanStep[];
  done: number;
}

const context = /* @__PURE__ */ createPartContext<PlanState>('PlanView.Root');

/** The state of the nearest `PlanView.Root`, for parts of a host's own. */
export function usePlan(): PlanState {
  return context.use();
}

const icons = {
  pending: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11',
  in_progress: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M8 5.5a2.5 2.5 0 0 1 0 5zM9 6.5v3',
  completed: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M5.7 8.2l1.6 1.6 3-3.4',
};

/** Renders nothing while there is no plan. */
export const Root: Part<'div', PlanOptions> = /* @__PURE__ */ forwardRef(function Root(
  { steps: given, open, defaultOpen = true, onOpenChange, ...props }: PartProps<'div', PlanOptions>,
  ref,
) {
  const known = useSessionState<PlanStep[]>('plan');
  const disclosure = useDisclosure({ open, defaultOpen, onOpenChange });
  const steps = given ?? known;
  if (!steps?.length) return null;
  const done = steps.filter(({ status }) => status === 'completed').length;
  return (
    <context.Provider value={{ ...disclosure, steps, done }}>
      <div data-cs-part="root" data-state={disclosure.open ? 'open' : 'closed'} {...props} ref={ref} />
    </context.Provider>
  );
});

export const Trigger: Part<'button'> = /* @__PURE__ */ part('button', 'trigger', function useTrigger(props) {
  return triggerProps(usePlan(), { children: useStrings(planViewStrings)('planView.title'), ...props });
});

/** "2 of 5 done". */
export const Progress: Part<'span'> = /* @__PURE__ */ part('span', 'progress', function useProgress(props) {
  const { steps, done } = usePlan();
  return {
    children: useStrings(planViewStrings)('planView.progress', { done, count: steps.length }),
    ...props,
  };
});

/** The step in progress, while the list is closed. */
export const Current: Part<'bdi'> = /* @__PURE__ */ part('bdi', 'current', function useCurrent(props) {
  const { steps, open } = usePlan();
  const current = steps.find(({ status }) => status === 'in_progress');
  return current && !open ? { children: <VisibleText text={current.step} multiline />, ...props } : null;
});

export const Step: Part<'li', { step: PlanStep }> = /* @__PURE__ */ part<'li', { step: PlanStep }>(
  'li',
  'step',
  function useStep({ step: { step, status }, ...props }) {
    const children = (
      <>
        <span role="img" aria-label={useStrings(planViewStrings)(`planView.${status}`)}>
          <Icon path={icons[status]} />
        </span>
        <bdi>
          <VisibleText text={step} multiline />
        </bdi>
      </>
    );
    const current = status === 'in_progress' ? 'step' : undefined;
    return { 'data-status': status, 'aria-current': current, children, ...props };
  },
);

export const Steps: Part<'ol'> = /* @__PURE__ */ part('ol', 'steps', function useSteps(props) {
  const { steps, open, contentId } = usePlan();
  // biome-ignore lint/suspicious/noArrayIndexKey: a plan may repeat a step
  const children = steps.map((step, index) => <Step key={index} step={step} />);
  return open ? { id: contentId, children, ...props } : null;
});
