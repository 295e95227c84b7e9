'use client';
import { type ComponentPropsWithoutRef, useEffect, useState } from 'react';
import { download } from '../primitives/download.ts';
import { checkIcon, closeIcon, copyIcon, downloadIcon, expandIcon, Icon } from '../primitives/icons.tsx';
import { composeHandlers, type Part, part } from '../primitives/parts.ts';
import { useAction } from '../primitives/use-action.ts';
import { fileNameOf } from './artifact.ts';
import { useArtifactPanel } from './root.tsx';

type ButtonProps = ComponentPropsWithoutRef<'button'>;

const reloadIcon = 'M13 8a5 5 0 1 1-1.6-3.7L13 5.8M13 2.5v3.3H9.7';
const copiedMs = 2000;

function iconButton(props: ButtonProps, label: string, icon: string, act: () => void): ButtonProps {
  const face = props.children ? {} : { 'aria-label': label, title: label, children: <Icon path={icon} /> };
  return { type: 'button', ...props, ...face, onClick: composeHandlers(props.onClick, act) };
}

export const Reload: Part<'button'> = /* @__PURE__ */ part(
  'button',
  'artifact-reload',
  function useReload(props) {
    const { reload, t } = useArtifactPanel();
    return iconButton(props, t('artifact.reload'), reloadIcon, reload);
  },
);

export const Copy: Part<'button'> = /* @__PURE__ */ part('button', 'artifact-copy', function useCopy(props) {
  const { content, t } = useArtifactPanel();
  const { run, error } = useAction();
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), copiedMs) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = () => run(() => navigator.clipboard.writeText(content ?? '')).then(setCopied);
  const label = error ?? t(copied ? 'artifact.copied' : 'artifact.copy');
  return {
    disabled: content === undefined,
    'data-state': error ? 'failed' : copied ? 'copied' : 'idle',
    ...iconButton(props, label, copied ? checkIcon : copyIcon, copy),
  };
});

export const Download: Part<'button'> = /* @__PURE__ */ part(
  'button',
  'artifact-download',
  function useDownload(props) {
    const { artifact, content, t } = useArtifactPanel();
    return {
      disabled: content === undefined,
      ...iconButton(props, t('artifact.download'), downloadIcon, () =>
        download(fileNameOf(artifact), [content ?? '']),
      ),
    };
  },
);

/** Toggles `fullScreen` in the panel's state. The styled panel answers with a dialog. */
export const FullScreen: Part<'button'> = /* @__PURE__ */ part(
  'button',
  'artifact-full-screen',
  function useFullScreen(props) {
    const { fullScreen, setFullScreen, t } = useArtifactPanel();
    return iconButton(props, t('artifact.fullScreen'), expandIcon, () => setFullScreen(!fullScreen));
  },
);

export const Close: Part<'button'> = /* @__PURE__ */ part(
  'button',
  'artifact-close',
  function useClose(props) {
    const { close, t } = useArtifactPanel();
    return iconButton(props, t('artifact.close'), closeIcon, close);
  },
);
