'use client';
import type { Call } from '@countersign/protocol';
import { type ReactNode, useEffect, useRef } from 'react';
import { previewStrings } from '../../preview-view/preview-strings.ts';
import { LongText } from '../../primitives/long-text.tsx';
import { drawnFrom, OutputLog } from '../../primitives/output-log.tsx';
import { VisibleText } from '../../primitives/visible-text.tsx';
import { useStrings } from '../../strings/strings.tsx';
import { useToolCall } from '../root.tsx';
import { dataOf } from './result-box.tsx';

export function exitCodeOf(call: Call): number | undefined {
  const { exitCode } = dataOf(call);
  return typeof exitCode === 'number' ? exitCode : undefined;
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
  const start = drawnFrom(whole);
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
          {whole && <OutputLog text={whole.slice(start)} label={t('toolCallCard.output')} />}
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
