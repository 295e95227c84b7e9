'use client';
import type { Call } from '@countersign/protocol';
import type { ReactNode } from 'react';
import { useToolCall } from '../root.tsx';

/** The fields of a result's data. A host's tool may return anything, so each is checked before it is used. */
export function dataOf({ result }: Call): Record<string, unknown> {
  return Object(result?.data);
}

export interface ResultBoxProps {
  /** How many there are, in words. With none to show, this is all that is drawn. */
  total: string;
  empty: boolean;
  children: ReactNode;
}

/** A scrolling list of what a call found, over a line that says how much, and what was left out. */
export function ResultBox({ total, empty, children }: ResultBoxProps): ReactNode {
  const { call, t } = useToolCall();
  const { truncated, hidden } = dataOf(call);
  const facts = [
    total,
    truncated && t('toolCallCard.truncated'),
    typeof hidden === 'number' && hidden > 0 && t('toolCallCard.hidden', { count: hidden }),
  ];
  return (
    <>
      {!empty && (
        // biome-ignore lint/a11y/useSemanticElements: a fieldset is for controls
        <div
          className="cs-preview-box cs-call-scroll"
          role="group"
          aria-label={t('toolCallCard.result')}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          tabIndex={0}
        >
          {children}
        </div>
      )}
      <p className="cs-preview-facts">{facts.filter(Boolean).join(' · ')}</p>
    </>
  );
}
