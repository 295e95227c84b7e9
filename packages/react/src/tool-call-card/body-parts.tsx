'use client';
import { useState } from 'react';
import { chevronRightIcon, Icon } from '../primitives/icons.tsx';
import { LongText } from '../primitives/long-text.tsx';
import { ErrorNote } from '../primitives/note.tsx';
import { type Part, part } from '../primitives/parts.ts';
import { VisibleText, visibleString } from '../primitives/visible-text.tsx';
import { KeptFiles } from '../rewind-dialog/kept-files.tsx';
import { usePhrase } from '../strings/strings.tsx';
import { ResultView } from './results/result-view.tsx';
import { useToolCall } from './root.tsx';

/** Why it was denied or did not finish. It shows while the card is closed, too. */
export const Reason: Part<'p'> = /* @__PURE__ */ part('p', 'reason', function useReason(props) {
  const { call, t } = useToolCall();
  const say = usePhrase();
  const { status, decision, result } = call;
  let text = result?.error?.message;
  if (status === 'unknown' || status === 'expired') text = t(`toolCallCard.${status}Note`);
  // The error of a denial is written for the agent.
  if (status === 'denied' && decision) {
    const { reason, because, by } = decision;
    if (by) text = reason && t('toolCallCard.reason', { reason });
    else if (because) text = say(because.phrase, because.text);
  }
  return text ? { dir: 'auto', children: <VisibleText text={text} multiline />, ...props } : null;
});

/** A request from this card that failed, and the files that an undo left alone. */
export const Notices: Part<'div'> = /* @__PURE__ */ part('div', 'notices', function useNotices(props) {
  const { error, undone, t } = useToolCall();
  const incomplete = undone && (undone.kept.length > 0 || undone.files.length === 0);
  if (!error && !incomplete) return null;
  const children = (
    <>
      <ErrorNote message={error} />
      {incomplete && (
        <div role="status">
          {undone.files.length === 0 && <p>{t('toolCallCard.nothingUndone')}</p>}
          <KeptFiles kept={undone.kept} />
        </div>
      )}
    </>
  );
  return { children, ...props };
});

/** Its children exist only while the card is open. */
export const Content: Part<'div'> = /* @__PURE__ */ part('div', 'content', function useContent(props) {
  const { open, contentId } = useToolCall();
  return open ? { id: contentId, ...props } : null;
});

/** The live output, then the result, drawn for its kind or by the host's view. */
export const Result: Part<'div'> = /* @__PURE__ */ part('div', 'result', function useResult(props) {
  return { 'aria-busy': useToolCall().loading, children: <ResultView />, ...props };
});

/** The rule that allowed it, or what the answer remembered. */
export const Because: Part<'p'> = /* @__PURE__ */ part('p', 'because', function useBecause(props) {
  const { call, t } = useToolCall();
  const say = usePhrase();
  const { verdict, by, because, remember } = call.decision ?? {};
  const ruled = verdict === 'allow' && !by && because && say(because.phrase, because.text);
  const text = remember ? t(`toolCallCard.remembered.${remember.scope}`) : ruled;
  return text ? { dir: 'auto', children: <VisibleText text={text} />, ...props } : null;
});

/** The tool's name, and on request the input that it ran with. */
export const Input: Part<'details'> = /* @__PURE__ */ part('details', 'input', function useInput(props) {
  const { call, t } = useToolCall();
  const [shown, setShown] = useState(false);
  if (call.input === undefined) return null;
  const children = (
    <>
      <summary>
        <Icon path={chevronRightIcon} className="cs-flip" />
        {t('toolCallCard.input', { tool: visibleString(call.tool) })}
      </summary>
      {shown && (
        <LongText text={JSON.stringify(call.input, null, 2)} className="cs-preview-box cs-preview-code" />
      )}
    </>
  );
  return {
    children,
    ...props,
    onToggle(event) {
      props.onToggle?.(event);
      setShown(event.currentTarget.open);
    },
  };
});
