'use client';
import { useId } from 'react';
import { alertIcon, checkIcon, Icon } from '../primitives/icons.tsx';
import { ErrorNote } from '../primitives/note.tsx';
import { composeHandlers, type Part, type PartProps, part } from '../primitives/parts.ts';
import { RichText } from '../primitives/rich-text.tsx';
import { VisibleText, visibleString } from '../primitives/visible-text.tsx';
import { useLocale } from '../strings/strings.tsx';
import { KeptFiles } from './kept-files.tsx';
import { useRewind } from './root.tsx';

/** Names the checkpoint, and offers the others. */
export const Checkpoints: Part<'label'> = /* @__PURE__ */ part(
  'label',
  'checkpoints',
  function useCheckpoints(props) {
    const { checkpoints, checkpointId, pick, busy, t } = useRewind();
    const locale = useLocale();
    if (!checkpoints?.length) return null;
    const clock = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short' });
    const children = (
      <>
        <b>{t('rewindDialog.checkpoint')}</b>
        <select
          className="cs-field"
          value={checkpointId}
          disabled={busy}
          onChange={({ target }) => pick(target.value)}
        >
          {checkpoints.map(({ id, kind, label, createdAt }) => (
            <option key={id} value={id}>
              {t('rewindDialog.option', {
                name: t(`rewindDialog.${kind}`, { label: visibleString(label.replace(/\s+/g, ' ')) }),
                time: clock.format(createdAt),
              })}
            </option>
          ))}
        </select>
      </>
    );
    return { children, ...props };
  },
);

/** Files, the conversation or both. */
export const Scope: Part<'div'> = /* @__PURE__ */ part('div', 'scope', function useScope(props) {
  const { preview, outcome, scope, setScope, busy, t } = useRewind();
  const name = useId();
  if (!preview || outcome) return null;
  const children = (['files', 'conversation', 'both'] as const).map((one) => (
    <label key={one}>
      <input
        type="radio"
        name={name}
        checked={scope === one}
        disabled={busy}
        onChange={() => setScope(one)}
      />
      {t(`rewindDialog.${one}`)}
    </label>
  ));
  return { role: 'radiogroup', 'aria-label': t('rewindDialog.scope'), children, ...props };
});

export const Conversation: Part<'p'> = /* @__PURE__ */ part(
  'p',
  'conversation',
  function useConversation(props) {
    const { preview, outcome, scope, t } = useRewind();
    if (!preview || outcome || scope === 'files') return null;
    const { messages, calls } = preview.conversation;
    const children = t(messages + calls > 0 ? 'rewindDialog.hides' : 'rewindDialog.hidesNothing', {
      messages: t('rewindDialog.messageCount', { count: messages }),
      calls: t('rewindDialog.callCount', { count: calls }),
    });
    return { children, ...props };
  },
);

/** The files that are left alone: those that will be, and afterwards those that were. */
export const Kept: Part<'div'> = /* @__PURE__ */ part('div', 'kept', function useKept(props) {
  const { preview, outcome, scope } = useRewind();
  const kept = (outcome?.result ?? preview)?.kept;
  return kept?.length && scope !== 'conversation' ? { children: <KeptFiles kept={kept} />, ...props } : null;
});

export const NotCovered: Part<'div'> = /* @__PURE__ */ part(
  'div',
  'not-covered',
  function useNotCovered(props) {
    const { preview, outcome, scope, t } = useRewind();
    if (!preview || outcome || scope === 'conversation') return null;
    const { folders, calls } = preview.notCovered;
    const names = folders.map((folder) => (
      <code key={folder} className="cs-inline-code" dir="ltr">
        <VisibleText text={folder} />
      </code>
    ));
    const children = (
      <>
        <h3>{t('rewindDialog.notCovered')}</h3>
        <ul>
          {folders.length > 0 && (
            <li>
              <RichText
                fill={(holes) => t('rewindDialog.notCoveredFolders', holes)}
                values={{ folders: names }}
              />
            </li>
          )}
          {calls.map(({ id, summary }) => (
            <li key={id}>
              <VisibleText text={t('rewindDialog.notCoveredCall', { summary })} />
            </li>
          ))}
          <li>{t('rewindDialog.notCoveredElse')}</li>
        </ul>
      </>
    );
    return { children, ...props };
  },
);

/** What is going on or has happened. It is always there, so that each change is announced. */
export const Status: Part<'div'> = /* @__PURE__ */ part('div', 'status', function useStatus(props) {
  const { loading, checkpoints, stale, outcome, scope, t } = useRewind();
  const done = outcome?.undone
    ? [t('rewindDialog.undone')]
    : [
        scope !== 'conversation' && t('rewindDialog.restored', { count: outcome?.result.files.length ?? 0 }),
        scope !== 'files' && t('rewindDialog.rewound'),
      ];
  const children = (
    <>
      {loading && <p className="cs-muted">{t('rewindDialog.loading')}</p>}
      {checkpoints?.length === 0 && <p className="cs-muted">{t('rewindDialog.noCheckpoints')}</p>}
      {(stale || outcome) && (
        <p className="cs-note" data-tone={stale ? 'warning' : 'success'}>
          <Icon path={stale ? alertIcon : checkIcon} />
          {stale ? t('rewindDialog.stale') : done.filter(Boolean).join(' ')}
        </p>
      )}
    </>
  );
  return { role: 'status', children, ...props };
});

export const Failure: Part<'div'> = /* @__PURE__ */ part('div', 'failure', function useFailure(props) {
  const { error } = useRewind();
  return error ? { children: <ErrorNote message={error} />, ...props } : null;
});

function buttonProps(props: PartProps<'button'>, label: string, act?: () => void): PartProps<'button'> {
  const onClick = composeHandlers(props.onClick, () => act?.());
  return { type: 'button', disabled: !act, children: label, ...props, onClick };
}

export const Confirm: Part<'button'> = /* @__PURE__ */ part('button', 'confirm', function useConfirm(props) {
  const { apply, outcome, t } = useRewind();
  return outcome ? null : buttonProps(props, t('rewindDialog.confirm'), apply);
});

export const Undo: Part<'button'> = /* @__PURE__ */ part('button', 'undo', function useUndo(props) {
  const { undo, outcome, t } = useRewind();
  return outcome && !outcome.undone ? buttonProps(props, t('rewindDialog.undo'), undo) : null;
});
