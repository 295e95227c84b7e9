'use client';
import { forwardRef, useEffect } from 'react';
import { useSettled } from '../approval-card/use-settled.ts';
import { Icon, stopIcon } from '../primitives/icons.tsx';
import { ErrorNote } from '../primitives/note.tsx';
import { classNames, composeHandlers, type Part, type PartProps } from '../primitives/parts.ts';
import { useAction } from '../primitives/use-action.ts';
import { useLatest } from '../primitives/use-latest.ts';
import { useStrings } from '../strings/strings.tsx';
import { sessionControlStrings } from './strings.ts';
import { type PanicOptions, usePanic } from './use-controls.ts';

const playIcon = 'M5 3.5v9l7-4.5z';
const modifiers = ['Control', 'Alt', 'Shift', 'Meta'];

interface OwnProps extends PanicOptions {
  /** Modifiers and a `KeyboardEvent.code`, joined by `+`. It stops from anywhere in the page, and never resumes. */
  hotkey?: string | false;
}
export type PanicButtonProps = PartProps<'button', OwnProps>;

function useHotkey(hotkey: string | false, act: () => void): void {
  const latest = useLatest(act);
  useEffect(() => {
    if (!hotkey) return;
    const keys = hotkey.split('+');
    function listen(event: KeyboardEvent): void {
      if (event.code !== keys.at(-1)) return;
      if (modifiers.some((name) => event.getModifierState(name) !== keys.includes(name))) return;
      event.preventDefault();
      latest.current();
    }
    // In the capture phase, so that no field or dialog can swallow it.
    window.addEventListener('keydown', listen, true);
    return () => window.removeEventListener('keydown', listen, true);
  }, [hotkey, latest]);
}

const Root: Part<'button', OwnProps> = /* @__PURE__ */ forwardRef(function Root(
  { panic: given, onStoppedChange, hotkey = 'Control+Shift+Period', ...props }: PanicButtonProps,
  ref,
) {
  const t = useStrings(sessionControlStrings);
  const { panic, setStopped, offline } = usePanic({ panic: given, onStoppedChange });
  const { run, error } = useAction();
  // Someone in a hurry presses more than once, and that must not resume. Stopping never waits.
  const settled = useSettled(String(panic?.at));
  useHotkey(!!setStopped && hotkey, () => panic || run(() => setStopped?.(true)));
  if (!setStopped) return null;

  const hint = t('panicButton.hint');
  const keys = hotkey ? hotkey.replace(/Period$/, '.').replace(/Key|Digit/, '') : undefined;
  const stopping = {
    title: keys ? t('panicButton.hintWithKeys', { hint, keys }) : hint,
    'aria-keyshortcuts': keys,
  };
  return (
    <>
      <button
        type="button"
        data-cs-part="panic"
        data-state={panic ? 'stopped' : 'running'}
        disabled={offline}
        aria-disabled={panic && !settled}
        {...(!panic && stopping)}
        {...props}
        onClick={composeHandlers(props.onClick, ({ detail }) => {
          if (!panic || (settled && detail < 2)) run(() => setStopped(!panic));
        })}
        ref={ref}
      >
        {props.children ?? (
          <>
            <Icon path={panic ? playIcon : stopIcon} />
            {t(panic ? 'panicButton.resume' : 'panicButton.stop')}
          </>
        )}
      </button>
      <ErrorNote message={error} />
    </>
  );
});

const Styled: Part<'button', OwnProps> = /* @__PURE__ */ forwardRef(function PanicButton(props, ref) {
  return (
    <div className="cs cs-panic">
      <Root {...props} className={classNames('cs-button', props.className)} ref={ref} />
    </div>
  );
});

/** Cancels every running and waiting call of this person's sessions, and blocks new ones until it is pressed again. */
export const PanicButton: typeof Styled & { Root: typeof Root } = /* @__PURE__ */ Object.assign(Styled, {
  Root,
});
