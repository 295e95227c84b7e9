'use client';
import type { Mode } from '@countersign/protocol';
import { forwardRef, useId, useState } from 'react';
import { Confirmation } from '../primitives/confirmation.tsx';
import { ErrorNote } from '../primitives/note.tsx';
import { classNames, createPartContext, type Part, type PartProps, part } from '../primitives/parts.ts';
import { useAction } from '../primitives/use-action.ts';
import { useStrings } from '../strings/strings.tsx';
import { sessionControlStrings } from './strings.ts';
import { type ModeOptions, useMode } from './use-controls.ts';

interface Switch {
  name: string;
  mode: Mode | undefined;
  choose(mode: Mode): void;
  disabled: boolean;
}

const context = /* @__PURE__ */ createPartContext<Switch>('ModeSwitch.Root');

const Root: Part<'div', ModeOptions> = /* @__PURE__ */ forwardRef(function Root(
  { mode: given, onModeChange, children, ...props }: PartProps<'div', ModeOptions>,
  ref,
) {
  const t = useStrings(sessionControlStrings);
  const { mode, setMode, offline } = useMode({ mode: given, onModeChange });
  const { run, error } = useAction();
  const [confirming, setConfirming] = useState(false);
  const choose = (next: Mode): unknown =>
    next === 'full-access' ? setConfirming(true) : run(() => setMode?.(next));
  return (
    <context.Provider value={{ name: useId(), mode, choose, disabled: offline || !setMode }}>
      <div
        data-cs-part="root"
        data-mode={mode}
        role="radiogroup"
        aria-label={t('modeSwitch.label')}
        {...props}
        ref={ref}
      >
        {children}
        <ErrorNote message={error} />
      </div>
      {confirming && (
        <Confirmation
          title={t('modeSwitch.confirmTitle')}
          label={t('modeSwitch.confirm')}
          onConfirm={() => setMode?.('full-access', true)}
          onClose={() => setConfirming(false)}
        >
          <p>{t('modeSwitch.confirmText')}</p>
        </Confirmation>
      )}
    </context.Provider>
  );
});

/** A radio button in its label. */
const Option: Part<'label', { value: Mode }> = /* @__PURE__ */ part<'label', { value: Mode }>(
  'label',
  'option',
  function useOption({ value, children, ...props }) {
    const t = useStrings(sessionControlStrings);
    const { name, mode, choose, disabled } = context.use();
    return {
      title: t(`modeSwitch.${value}.hint`),
      'data-mode': value,
      ...props,
      children: (
        <>
          <input
            type="radio"
            name={name}
            checked={mode === value}
            disabled={disabled}
            onChange={() => choose(value)}
          />
          {children ?? t(`modeSwitch.${value}`)}
        </>
      ),
    };
  },
);

interface OwnProps extends ModeOptions {
  /** The modes to offer, in order. */
  modes?: readonly Mode[];
}

const Styled: Part<'div', OwnProps> = /* @__PURE__ */ forwardRef(function ModeSwitch(
  { modes = ['plan', 'default', 'full-access'], className, ...props }: PartProps<'div', OwnProps>,
  ref,
) {
  return (
    <Root {...props} className={classNames('cs cs-segments', className)} ref={ref}>
      {modes.map((mode) => (
        <Option key={mode} value={mode} />
      ))}
    </Root>
  );
});

const parts = { Root, Option };

/** Plan, ask or full access. Full access asks a second time. */
export const ModeSwitch: typeof Styled & typeof parts = /* @__PURE__ */ Object.assign(Styled, parts);
