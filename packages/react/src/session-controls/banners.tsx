'use client';
import { forwardRef, type ReactNode } from 'react';
import { alertIcon, Icon, stopIcon } from '../primitives/icons.tsx';
import { ErrorNote } from '../primitives/note.tsx';
import {
  classNames,
  composeHandlers,
  createPartContext,
  type Part,
  type PartProps,
  part,
} from '../primitives/parts.ts';
import { useAction } from '../primitives/use-action.ts';
import { VisibleText } from '../primitives/visible-text.tsx';
import { useConnection } from '../provider/hooks.ts';
import { useStrings } from '../strings/strings.tsx';
import { sessionControlStrings } from './strings.ts';
import { type ModeOptions, type PanicOptions, useMode, usePanic } from './use-controls.ts';

/** A state of the session that must stay in view, and the way out of it. */
interface Banner {
  title: string;
  text: string;
  label: string;
  end?(): unknown;
  offline: boolean;
}

const context = /* @__PURE__ */ createPartContext<Banner & { busy: boolean }>(
  'FullAccessBanner.Root or PanicBanner.Root',
);

const Frame = /* @__PURE__ */ forwardRef<HTMLDivElement, PartProps<'div', { banner: Banner }>>(function Frame(
  { banner, children, ...props },
  ref,
) {
  const { run, busy, error } = useAction();
  const { end } = banner;
  return (
    <context.Provider value={{ ...banner, busy, end: end && (() => run(end)) }}>
      <div data-cs-part="root" role="alert" {...props} ref={ref}>
        {children}
        <ErrorNote message={error} />
      </div>
    </context.Provider>
  );
});

const FullAccessRoot: Part<'div', ModeOptions> = /* @__PURE__ */ forwardRef(function FullAccessRoot(
  { mode: given, onModeChange, ...props }: PartProps<'div', ModeOptions>,
  ref,
) {
  const t = useStrings(sessionControlStrings);
  const { mode, setMode, offline } = useMode({ mode: given, onModeChange });
  const banner = {
    title: t('fullAccessBanner.title'),
    text: t('fullAccessBanner.text'),
    label: t('fullAccessBanner.turnOff'),
    end: setMode && (() => setMode('default')),
    offline,
  };
  return mode === 'full-access' && <Frame {...props} banner={banner} ref={ref} />;
});

const PanicRoot: Part<'div', PanicOptions> = /* @__PURE__ */ forwardRef(function PanicRoot(
  { panic: given, onStoppedChange, ...props }: PartProps<'div', PanicOptions>,
  ref,
) {
  const t = useStrings(sessionControlStrings);
  const { panic, setStopped, offline } = usePanic({ panic: given, onStoppedChange });
  const { principal } = useConnection();
  if (!panic) return null;
  const { id, name = id } = panic.by;
  const banner = {
    title: t(id === principal?.id ? 'panicBanner.you' : 'panicBanner.person', { name }),
    text: t('panicBanner.text'),
    label: t('panicButton.resume'),
    end: setStopped && (() => setStopped(false)),
    offline,
  };
  return <Frame {...props} banner={banner} ref={ref} />;
});

const Text: Part<'p'> = /* @__PURE__ */ part('p', 'text', function useText(props) {
  const { title, text } = context.use();
  const children = (
    <>
      <b>
        <VisibleText text={title} />
      </b>{' '}
      {text}
    </>
  );
  return { children, ...props };
});

/** Turns full access off, or resumes after a panic stop. */
const End: Part<'button'> = /* @__PURE__ */ part('button', 'end', function useEnd(props) {
  const { label, end, busy, offline } = context.use();
  if (!end) return null;
  // The banner may appear under the second half of the double click that raised it.
  const onClick = composeHandlers(props.onClick, ({ detail }) => detail < 2 && end());
  return { type: 'button', disabled: busy || offline, children: label, ...props, onClick };
});

function Layout({ icon }: { icon: string }): ReactNode {
  return (
    <>
      <Icon path={icon} />
      <Text />
      <End className="cs-button" data-size="small" />
    </>
  );
}

const StyledFullAccess: Part<'div', ModeOptions> = /* @__PURE__ */ forwardRef(
  function FullAccessBanner(props, ref) {
    return (
      <FullAccessRoot
        {...props}
        className={classNames('cs cs-banner', props.className)}
        data-tone="warning"
        ref={ref}
      >
        <Layout icon={alertIcon} />
      </FullAccessRoot>
    );
  },
);

const StyledPanic: Part<'div', PanicOptions> = /* @__PURE__ */ forwardRef(function PanicBanner(props, ref) {
  return (
    <PanicRoot
      {...props}
      className={classNames('cs cs-banner', props.className)}
      data-tone="danger"
      ref={ref}
    >
      <Layout icon={stopIcon} />
    </PanicRoot>
  );
});

type BannerWith<Root> = Root & { Root: Root; Text: typeof Text; End: typeof End };

/** Shows for as long as the session has full access, with the button that turns it off. */
export const FullAccessBanner: BannerWith<typeof FullAccessRoot> = /* @__PURE__ */ Object.assign(
  StyledFullAccess,
  {
    Root: FullAccessRoot,
    Text,
    End,
  },
);

/** Shows for as long as a panic stop is in force, with the button that resumes. */
export const PanicBanner: BannerWith<typeof PanicRoot> = /* @__PURE__ */ Object.assign(StyledPanic, {
  Root: PanicRoot,
  Text,
  End,
});
