'use client';
import { forwardRef } from 'react';
import { chevronRightIcon, Icon, listIcon } from '../primitives/icons.tsx';
import { classNames, type Part, type PartProps } from '../primitives/parts.ts';
import { useStrings } from '../strings/strings.tsx';
import { Current, type PlanOptions, Progress, Root, Step, Steps, Trigger } from './parts.tsx';
import { planViewStrings } from './strings.ts';

export type PlanViewProps = PartProps<'div', PlanOptions>;

const Styled: Part<'div', PlanOptions> = /* @__PURE__ */ forwardRef(function PlanView(props, ref) {
  const t = useStrings(planViewStrings);
  return (
    <Root {...props} className={classNames('cs cs-surface cs-plan', props.className)} ref={ref}>
      <Trigger className="cs-disclosure cs-plan-trigger">
        <Icon path={listIcon} />
        <b>{t('planView.title')}</b>
        <Current className="cs-plan-current" />
        <Progress className="cs-plan-progress" />
        <Icon path={chevronRightIcon} className="cs-flip" />
      </Trigger>
      <Steps className="cs-plan-steps" />
    </Root>
  );
});

const parts = { Root, Trigger, Current, Progress, Steps, Step };

/**
 * The agent's plan as a checklist.
 *
 * @example
 * <PlanView />
 * <PlanView steps={[{ step: 'Read the tests', status: 'in_progress' }]} />   // no server
 */
export const PlanView: typeof Styled & typeof parts = /* @__PURE__ */ Object.assign(Styled, parts);
