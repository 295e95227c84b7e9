'use client';
import type { Preview } from '@countersign/protocol';
import type { ReactNode } from 'react';
import { LongText } from '../primitives/long-text.tsx';
import { VisibleText } from '../primitives/visible-text.tsx';
import { useStrings } from '../strings/strings.tsx';
import { previewStrings } from './preview-strings.ts';

/** On one line where that is short. */
function jsonText(value: unknown): string {
  const text = JSON.stringify(value, null, 2);
  return text.length > 60 ? text : text.replace(/(,?)\n */g, (_, comma) => comma && ', ');
}

export function FieldsPreview({ preview }: { preview: Extract<Preview, { kind: 'fields' }> }): ReactNode {
  const t = useStrings(previewStrings);
  const { hints = [] } = preview;
  const fields = Object.entries(preview.fields).filter(([, value]) => value !== undefined);
  return (
    <>
      {fields.length === 0 ? (
        <p className="cs-muted">{t('preview.noInput')}</p>
      ) : (
        <dl className="cs-preview-box cs-fields">
          {fields.map(([name, value]) => (
            <div key={name}>
              <dt>
                <VisibleText text={name} />
              </dt>
              <dd>
                {value && typeof value === 'string' ? (
                  <LongText text={value} prose />
                ) : (
                  <LongText text={jsonText(value)} />
                )}
              </dd>
            </div>
          ))}
        </dl>
      )}
      {hints.length > 0 && (
        <div className="cs-preview-facts">
          {t('preview.hints')}
          {hints.map((hint) => (
            <span key={hint} className="cs-chip">
              <VisibleText text={hint} />
            </span>
          ))}
        </div>
      )}
    </>
  );
}
