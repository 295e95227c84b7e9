'use client';
import type { ReactNode } from 'react';
import { CodeView } from '../diff-preview/code-view.tsx';
import type { DiffOptions } from '../diff-preview/root.tsx';
import { SideBySideDiff } from '../diff-preview/side-by-side-diff.tsx';
import { type Part, part } from '../primitives/parts.ts';
import { useOptionalClient } from '../provider/provider.tsx';
import { type ArtifactVersion, fileNameOf } from './artifact.ts';
import { useArtifactPanel } from './root.tsx';
import { useTabPanel } from './tabs.tsx';

/** The rows between two versions, coloured by the runtime. Undefined when the contents came as props. */
function useServedRows(from: ArtifactVersion, to: ArtifactVersion): DiffOptions['loadRows'] {
  const { id } = useArtifactPanel().artifact;
  const client = useOptionalClient();
  if (!client || to.content !== undefined) return undefined;
  return ({ before, after, ...query }) =>
    client.request('artifacts.rows', { ...query, id, since: from.version, version: to.version });
}

export function Source(): ReactNode {
  const { artifact, version } = useArtifactPanel();
  const loadRows = useServedRows(version, version);
  const hash = loadRows && `v${version.version}`;
  return <CodeView fill path={fileNameOf(artifact)} text={version.content} hash={hash} loadRows={loadRows} />;
}

export function Comparison({ from, to }: { from: ArtifactVersion; to: ArtifactVersion }): ReactNode {
  const path = fileNameOf(useArtifactPanel().artifact);
  const loadRows = useServedRows(from, to);
  const source: DiffOptions = loadRows
    ? { loadRows, files: [{ path, status: 'modified', before: `v${from.version}`, after: `v${to.version}` }] }
    : { path, before: from.content ?? '', after: to.content ?? '' };
  return <SideBySideDiff fill {...source} />;
}

export const Code: Part<'div'> = /* @__PURE__ */ part('div', 'artifact-code', function useCode(props) {
  const panel = useTabPanel('code');
  return { ...panel, ...props, children: !panel.hidden && <Source /> };
});
