'use client';
import type { KeptFile } from '@countersign/protocol';
import type { ReactNode } from 'react';
import { Batched } from '../primitives/batched.tsx';
import { VisibleText } from '../primitives/visible-text.tsx';
import { useStrings } from '../strings/strings.tsx';
import { rewindDialogStrings } from './strings.ts';

/** The files that a rewind or an undo leaves alone, each with its reason. */
export function KeptFiles({ kept }: { kept: readonly KeptFile[] }): ReactNode {
  const t = useStrings(rewindDialogStrings);
  if (kept.length === 0) return null;
  return (
    <div className="cs-note cs-kept" data-tone="warning">
      <b>{t('rewindDialog.kept')}</b>
      <Batched items={kept}>
        {(shown) => (
          <ul>
            {shown.map(({ path, reason }) => (
              <li key={path}>
                <code dir="ltr">
                  <VisibleText text={path} />
                </code>{' '}
                <span>{t(`rewindDialog.kept.${reason}`)}</span>
              </li>
            ))}
          </ul>
        )}
      </Batched>
    </div>
  );
}
