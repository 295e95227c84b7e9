'use client';
import { useState } from 'react';
import { alertIcon, Icon } from '../primitives/icons.tsx';
import { type Part, part } from '../primitives/parts.ts';
import { useAction } from '../primitives/use-action.ts';
import { VisibleText } from '../primitives/visible-text.tsx';
import { latestOf } from './artifact.ts';
import { useArtifactPanel } from './root.tsx';

const smallButton = { type: 'button', className: 'cs-button', 'data-size': 'small' } as const;

/** Shown while an earlier version is: it says so, and offers to restore it or go back. */
export const Earlier: Part<'div'> = /* @__PURE__ */ part(
  'div',
  'artifact-earlier',
  function useEarlier(props) {
    const { artifact, version, show, restore, t } = useArtifactPanel();
    const { run, busy, error } = useAction();
    const latest = latestOf(artifact);
    if (version === latest) return null;
    const children = (
      <>
        <span role="status">
          {error ?? t('artifact.versionOf', { version: version.version, latest: latest.version })}
        </span>
        <button {...smallButton} data-variant="ghost" onClick={() => show(artifact.id)}>
          {t('artifact.showLatest')}
        </button>
        {restore && (
          <button {...smallButton} disabled={busy} onClick={() => run(restore)}>
            {t('artifact.restore')}
          </button>
        )}
      </>
    );
    return { children, ...props };
  },
);

/** The compile or run-time error of the preview, with the button that sends it to the agent. */
export const Problem: Part<'div'> = /* @__PURE__ */ part(
  'div',
  'artifact-problem',
  function useProblem(props) {
    const { artifact, version, error, onSendError, t } = useArtifactPanel();
    const sending = useAction();
    const [sent, setSent] = useState<string>();
    if (!error) return null;
    const heading = error.line ? t('artifact.errorAt', { line: error.line }) : t('artifact.error');
    const which = { id: artifact.id, version: version.version };
    const text = t('artifact.report', { ...which, heading, message: error.message });
    const send = async (): Promise<void> => {
      if (await sending.run(() => onSendError?.(text, { ...which, ...error }))) setSent(text);
    };
    const children = (
      <>
        <Icon path={alertIcon} />
        <b>{heading}</b>
        {onSendError && (
          <button {...smallButton} disabled={sending.busy || sent === text} onClick={send}>
            {t(sent === text ? 'artifact.sent' : 'artifact.send')}
          </button>
        )}
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long message scrolls, and the keyboard must reach it */}
        <pre tabIndex={0}>
          <VisibleText text={error.message} multiline />
        </pre>
        {sending.error && <p>{sending.error}</p>}
      </>
    );
    return { role: 'alert', children, ...props };
  },
);
