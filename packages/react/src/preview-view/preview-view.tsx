'use client';
import type { Preview } from '@countersign/protocol';
import type { ComponentType, ReactNode } from 'react';
import { DiffPreview, type DiffPreviewProps } from '../diff-preview/index.ts';
import { databaseIcon, Icon } from '../primitives/icons.tsx';
import { LongText } from '../primitives/long-text.tsx';
import { VisibleText } from '../primitives/visible-text.tsx';
import { useStrings } from '../strings/strings.tsx';
import { CommandPreview } from './command-preview.tsx';
import { FieldsPreview } from './fields-preview.tsx';
import { previewStrings } from './preview-strings.ts';

export interface PreviewViewProps<Kind extends Preview['kind'] = Preview['kind']> {
  preview: Extract<Preview, { kind: Kind }>;
  /** Passed on to the `DiffPreview`, when it is a diff. */
  diff?: Pick<DiffPreviewProps, 'hunks' | 'onHunksChange' | 'loadRows' | 'disabled' | 'onShown'>;
}

function FilesPreview({ preview, diff }: PreviewViewProps<'diff'>): ReactNode {
  return <DiffPreview files={preview.files} {...diff} />;
}

function SitePreview({ preview: { url, host, method = 'GET' } }: PreviewViewProps<'site'>): ReactNode {
  return (
    <div className="cs-preview-box">
      <div className="cs-preview-title">
        <span className="cs-chip">
          <VisibleText text={method} />
        </span>
        <b dir="ltr">
          <VisibleText text={host} />
        </b>
      </div>
      <LongText text={url} className="cs-preview-code" />
    </div>
  );
}

function SqlPreview({ preview: { query, database, writable } }: PreviewViewProps<'sql'>): ReactNode {
  const t = useStrings(previewStrings);
  return (
    <div className="cs-preview-box">
      <div className="cs-preview-title">
        <Icon path={databaseIcon} className="cs-muted" />
        <b dir="auto">
          <VisibleText text={database} />
        </b>
        <span className="cs-chip" data-tone={writable ? 'warning' : undefined}>
          {t(writable ? 'preview.writable' : 'preview.readOnly')}
        </span>
      </div>
      <LongText text={query} className="cs-preview-code" />
    </div>
  );
}

function StepsPreview({ preview }: PreviewViewProps<'steps'>): ReactNode {
  const t = useStrings(previewStrings);
  return (
    <ol className="cs-preview-box cs-preview-steps">
      {preview.steps.map(({ step, status }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a plan may repeat a step
        <li key={index}>
          <bdi>
            <VisibleText text={step} multiline />
          </bdi>
          {status !== 'pending' && (
            <span className="cs-chip" data-tone={status === 'completed' ? 'success' : 'accent'}>
              {t(`preview.${status}`)}
            </span>
          )}
        </li>
      ))}
    </ol>
  );
}

function ScreenPreview({ preview: { x, y, width, height, image } }: PreviewViewProps<'screen'>): ReactNode {
  const point = useStrings(previewStrings)('preview.point', { x, y, width, height });
  return (
    <>
      <svg className="cs-preview-box cs-preview-screen" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
        {/* Any other address would let a tool make the reader's browser send a request. */}
        {image?.startsWith('data:image/') && <image href={image} width={width} height={height} />}
        <path d={`M${x} 0V${height}M0 ${y}H${width}`} />
        <circle cx={x} cy={y} r={width / 50} />
      </svg>
      <p className="cs-preview-facts">{point}</p>
    </>
  );
}

const views: { [Kind in Preview['kind']]: ComponentType<PreviewViewProps<Kind>> } = {
  diff: FilesPreview,
  command: CommandPreview,
  site: SitePreview,
  sql: SqlPreview,
  fields: FieldsPreview,
  steps: StepsPreview,
  screen: ScreenPreview,
};

/** What a plan would do, drawn for its kind. */
export function PreviewView(props: PreviewViewProps): ReactNode {
  const { kind } = props.preview;
  const View = views[kind] as ComponentType<PreviewViewProps> | undefined;
  return (
    <div className="cs cs-preview" data-kind={kind}>
      {/* A newer runtime may know a kind that this page does not. It is still shown in full. */}
      {View ? <View {...props} /> : <FieldsPreview preview={{ kind: 'fields', fields: props.preview }} />}
    </div>
  );
}
