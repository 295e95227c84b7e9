'use client';
import type { Trial } from '@countersign/protocol';
import type { ReactNode } from 'react';
import { LongText } from '../../primitives/long-text.tsx';
import { Note } from '../../primitives/note.tsx';
import { drawnFrom, OutputLog } from '../../primitives/output-log.tsx';
import { useStrings } from '../../strings/strings.tsx';
import { approvalStepStrings } from './step-strings.ts';

/** What a trial run has printed so far. */
export function TrialOutput({ output }: { output: string }): ReactNode {
  const title = useStrings(approvalStepStrings)('approvalCard.trialTitle');
  return (
    <div className="cs cs-preview">
      <b className="cs-approval-trial">{title}</b>
      <div className="cs-preview-box">
        <OutputLog text={output.slice(drawnFrom(output))} label={title} />
      </div>
    </div>
  );
}

/** How a trial run ended and what it printed. Its diff follows. */
export function TrialReport({ trial: { output, exitCode, files, incomplete } }: { trial: Trial }): ReactNode {
  const t = useStrings(approvalStepStrings);
  return (
    <div className="cs cs-preview">
      <div className="cs-approval-trial" role="status">
        <b>{t('approvalCard.trialTitle')}</b>
        {/* A run that was cut short does not show that nothing would change. */}
        <span className="cs-muted" hidden={!!incomplete && files.length === 0}>
          {t(files.length > 0 ? 'approvalCard.trialFiles' : 'approvalCard.trialNothing', {
            count: files.length,
          })}
        </span>
        <span className="cs-chip" data-tone={exitCode === 0 ? 'success' : 'danger'}>
          {exitCode === null
            ? t('approvalCard.trialStopped')
            : t('approvalCard.trialExit', { code: exitCode })}
        </span>
      </div>
      {output && <LongText text={output} className="cs-preview-box cs-preview-code" />}
      <Note text={incomplete && t('approvalCard.trialIncomplete', { reason: incomplete })} tone="warning" />
    </div>
  );
}
