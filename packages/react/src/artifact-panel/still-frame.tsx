'use client';
import { type ReactNode, useEffect, useState } from 'react';
import { canAddStyles } from '../diff-preview/style-policy.ts';
import { useArtifactPanel } from './root.tsx';

const policy =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'";

/**
 * Even with no scripts a link could lead a frame away, so the markup stands in an inner one, which the policy of
 * this page keeps from going anywhere.
 */
function stillPage(markup: string): string {
  const escaped = markup.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  return (
    `<meta http-equiv="Content-Security-Policy" content="${policy}">` +
    '<style>iframe{position:fixed;inset:0;width:100%;height:100%;border:0;background:#fff}</style>' +
    `<iframe title="Artifact" sandbox srcdoc="<base target=_blank>${escaped}"></iframe>`
  );
}

/** Shows markup with no runtime, and so with no scripts. */
export function StillFrame({ title, markup }: { title: string; markup: string }): ReactNode {
  const { run, t } = useArtifactPanel();
  // A page that has no address inherits the host's CSP, and without its styles it would not be the artifact.
  const [styled, setStyled] = useState<boolean>();
  useEffect(() => void canAddStyles(undefined).then(setStyled), []);
  if (styled)
    return (
      <iframe key={run} data-cs-part="artifact-frame" title={title} srcDoc={stillPage(markup)} sandbox="" />
    );
  return (
    <p data-cs-part="artifact-notice">{t(styled === false ? 'artifact.refused' : 'artifact.loading')}</p>
  );
}
