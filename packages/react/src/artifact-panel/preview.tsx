'use client';
import type { ArtifactSignal } from '@countersign/protocol';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type Part, part } from '../primitives/parts.ts';
import { useLatest } from '../primitives/use-latest.ts';
import { visibleString } from '../primitives/visible-text.tsx';
import { useOptionalClient } from '../provider/provider.tsx';
import { useQuery } from '../provider/use-query.ts';
import { useArtifactPanel } from './root.tsx';
import { stillPage } from './still-page.ts';
import { useTabPanel } from './tabs.tsx';

const maxMessageLength = 2000;

/** Asked for once: a new address, as after a reconnect, would reload the artifact and lose its state. */
function useFrameUrl(): { url?: string; error?: Error; loading: boolean } {
  const { artifact, version } = useArtifactPanel();
  const base = useOptionalClient()?.url;
  const [path, setPath] = useState<string>();
  const served = base !== undefined && version.content === undefined;
  const { data, error } = useQuery(
    'artifacts.frame',
    { id: artifact.id, version: version.version },
    { enabled: served && !path },
  );
  if (data && !path) setPath(data.path);
  const url = path && `${base?.replace(/^ws/, 'http').replace(/\/$/, '')}${path}`;
  return { url: version.previewUrl ?? url, error, loading: served };
}

function Frame(): ReactNode {
  const { artifact, content, reportError, t } = useArtifactPanel();
  const { url, error, loading } = useFrameUrl();
  const frame = useRef<HTMLIFrameElement>(null);
  const [painted, setPainted] = useState(false);
  const report = useLatest(reportError);

  useEffect(() => {
    function listen({ source, data }: MessageEvent<ArtifactSignal | undefined>): void {
      const outer = frame.current?.contentWindow;
      if (!outer || (source as Window | null)?.parent !== outer || data?.type !== 'countersign-artifact')
        return;
      setPainted(true);
      if (data.event !== 'error' || typeof data.message !== 'string') return;
      const line = Number.isInteger(data.line) ? data.line : undefined;
      report.current({ message: data.message.slice(0, maxMessageLength), line });
    }
    addEventListener('message', listen);
    return () => removeEventListener('message', listen);
  }, [report]);

  const shared = {
    'data-cs-part': 'artifact-frame',
    referrerPolicy: 'no-referrer',
  } as const;
  const title = t('artifact.frame', { title: visibleString(artifact.title) });
  if (url) {
    const state = painted ? 'painted' : 'loading';
    return (
      <iframe
        {...shared}
        title={title}
        ref={frame}
        src={url}
        sandbox="allow-scripts allow-forms"
        data-state={state}
      />
    );
  }
  if (!loading && content !== undefined && (artifact.kind === 'html' || artifact.kind === 'svg')) {
    return <iframe {...shared} title={title} srcDoc={stillPage(content)} sandbox="" />;
  }
  return (
    <p data-cs-part="artifact-notice" role={error && 'alert'}>
      {error?.message ?? t(loading ? 'artifact.loading' : 'artifact.noPreview')}
    </p>
  );
}

/** It stays mounted behind the other tabs, so that the artifact keeps its state. */
export const Preview: Part<'div'> = /* @__PURE__ */ part(
  'div',
  'artifact-preview',
  function usePreview(props) {
    const { run } = useArtifactPanel();
    return { ...useTabPanel('preview'), ...props, children: <Frame key={run} /> };
  },
);
