'use client';
import { type ReactNode, useState } from 'react';
import { type Part, part } from '../primitives/parts.ts';
import { visibleString } from '../primitives/visible-text.tsx';
import { useOptionalClient } from '../provider/provider.tsx';
import { useQuery } from '../provider/use-query.ts';
import { useArtifactPanel } from './root.tsx';
import { ServedFrame } from './served-frame.tsx';
import { StillFrame } from './still-frame.tsx';
import { useTabPanel } from './tabs.tsx';

function Frame(): ReactNode {
  const { artifact, version, content, run, reportError, setStalled, t } = useArtifactPanel();
  const base = useOptionalClient()?.url?.replace(/^ws/, 'http').replace(/\/$/, '');
  const served = base !== undefined && version.content === undefined;
  // One address for each run: a new one, as after a reconnect, would reload the artifact and lose its state.
  const [page, setPage] = useState<{ run: string; url: string }>();
  const outdated = served && page?.run !== run;
  const { data, error } = useQuery(
    'artifacts.frame',
    { id: artifact.id, version: version.version },
    { enabled: outdated },
  );
  if (data) setPage({ run, url: base + data.path });

  const title = t('artifact.frame', { title: visibleString(artifact.title) });
  const url = served ? page?.url : version.previewUrl;
  if (url && !error) {
    return (
      <ServedFrame
        data-cs-part="artifact-frame"
        title={title}
        url={url}
        outdated={outdated}
        onError={reportError}
        onSilence={served ? setStalled : undefined}
      />
    );
  }
  if (!served && content !== undefined && (artifact.kind === 'html' || artifact.kind === 'svg')) {
    return <StillFrame title={title} markup={content} />;
  }
  return (
    <p data-cs-part="artifact-notice" role={error && 'alert'}>
      {error?.message ?? t(served ? 'artifact.loading' : 'artifact.noPreview')}
    </p>
  );
}

/** It stays mounted behind the other tabs, so that the artifact keeps its state. */
export const Preview: Part<'div'> = /* @__PURE__ */ part(
  'div',
  'artifact-preview',
  function usePreview(props) {
    const { reloads } = useArtifactPanel();
    return { ...useTabPanel('preview'), ...props, children: <Frame key={reloads} /> };
  },
);
