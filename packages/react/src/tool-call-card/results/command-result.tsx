'use client';
import type { Call } from '@countersign/protocol';
import { type ReactNode, useEffect, useRef } from 'react';
import { follow } from '../../attention-pill/follow.ts';
import { previewStrings } from '../../preview-view/preview-strings.ts';
import { LongText } from '../../primitives/long-text.tsx';
import { VisibleText } from '../../primitives/visible-text.tsx';
import { useStrings } from '../../strings/strings.tsx';
import { useToolCall } from '../root.tsx';
import { dataOf } from './result-box.tsx';

/** Characters of output that are drawn. The start moves in whole steps, so the lines in sight seldom shift. */
const drawnStep = 30_000;

export function exitCodeOf(call: Call): number | undefined {
  const { exitCode } = dataOf(call);
  return typeof exitCode === 'number' ? exitCode : undefined;
}

function Output({ text }: { text: string }): ReactNode {
  const { t } = useToolCall();
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    if (!box.current) return;
    const follower = follow(box.current);
    follower.resume();
    return follower.stop;
  }, []);
  return (
    <pre
      ref={box}
      className="cs-call-scroll cs-call-output"
      dir="ltr"
      role="log"
      aria-live="off"
      aria-label={t('toolCallCard.output')}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
    >
      <VisibleText text={text.replace(/\n$/, '')} multiline />
    </pre>
  );
}

/** A command and what it prints. One element serves before and after the end, so the reader keeps their place. */
export function CommandResult(): ReactNode {
  const { call, output: live, loading, t } = useToolCall();
  const { preview, result } = call;
  const { output: stored, truncated, state, taskId } = dataOf(call);
  const lastLive = useRef('');
  useEffect(() => {
    if (live) lastLive.current = live;
  });
  // Applying a trial's changes prints nothing, and its text tells what the trial printed.
  const printed = call.decision?.trial ? result?.text : stored;
  const whole = typeof printed === 'string' ? printed : live || lastLive.current;
  const words = useStrings(previewStrings);
  const start = Math.max(0, Math.floor(whole.length / drawnStep) - 1) * drawnStep;
  const code = exitCodeOf(call);
  const facts = [
    preview?.kind === 'command' && words(preview.sandboxed ? 'preview.sandboxed' : 'preview.unsandboxed'),
    code !== undefined && t('toolCallCard.exitCode', { code }),
    result && !loading && !whole && t('toolCallCard.noOutput'),
    preview?.kind === 'command' &&
      state === 'running' &&
      t('toolCallCard.background', { id: String(taskId) }),
    (truncated || start > 0) && t('toolCallCard.outputCut'),
  ].filter(Boolean);
  return (
    <>
      {(preview?.kind === 'command' || whole) && (
        <div className="cs-preview-box">
          {preview?.kind === 'command' && <LongText text={preview.command} className="cs-call-command" />}
          {whole && <Output text={whole.slice(start)} />}
        </div>
      )}
      {facts.length > 0 && (
        <p className="cs-preview-facts">
          <VisibleText text={facts.join(' · ')} />
        </p>
      )}
    </>
  );
}
