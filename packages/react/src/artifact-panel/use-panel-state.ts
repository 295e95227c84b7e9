'use client';
import { useEffect, useId, useRef, useState } from 'react';
import { useLatest } from '../primitives/use-latest.ts';
import { useConnection } from '../provider/hooks.ts';
import { useOptionalClient } from '../provider/provider.tsx';
import { useQuery } from '../provider/use-query.ts';
import { type Translate, useStrings } from '../strings/strings.tsx';
import { type ArtifactError, type ArtifactVersion, latestOf, type ShownArtifact } from './artifact.ts';
import { artifactPanelStrings } from './strings.ts';
import { useArtifacts } from './use-artifacts.ts';

export type ArtifactTab = 'preview' | 'code' | 'versions';

export interface ArtifactPanelOptions {
  /** With no server: the artifacts, each version with its `content`. */
  artifacts?: readonly ShownArtifact[];
  open?: boolean;
  /** Defaults to true. A panel with no artifact renders nothing either way. */
  defaultOpen?: boolean;
  /** Called with true when an artifact is created, and with false by the close button. */
  onOpenChange?(open: boolean): void;
  /** The artifact to show. Left out, the panel follows the one that changed last. */
  artifactId?: string;
  onArtifactChange?(id: string): void;
  defaultTab?: ArtifactTab;
  /** Offers a button beside an error. `text` is a message that can go to the agent as it is. */
  onSendError?(text: string, error: ArtifactError & { id: string; version: number }): unknown;
  /** Takes the place of the runtime's restore. */
  onRestore?(id: string, version: number): unknown;
}

export interface ArtifactPanelState extends Pick<ArtifactPanelOptions, 'onSendError'> {
  artifacts: readonly ShownArtifact[];
  artifact: ShownArtifact;
  version: ArtifactVersion;
  /** The source of that version, once it has arrived. */
  content: string | undefined;
  /** Without a version, the latest. */
  show(id: string, version?: number): void;
  /** Absent when the version is the latest, or this person may not restore. */
  restore?(): unknown;
  tab: ArtifactTab;
  setTab(tab: ArtifactTab): void;
  /** Changes whenever the preview has to start afresh. */
  run: string;
  reloads: number;
  reload(): void;
  /** The first error of this run. The later ones usually follow from it. */
  error: ArtifactError | undefined;
  reportError(error: ArtifactError): void;
  /** While the preview does not answer, that is its error. */
  setStalled(stalled: boolean): void;
  fullScreen: boolean;
  setFullScreen(on: boolean): void;
  close(): void;
  /** The stem of the ids that tie each tab to its panel. */
  baseId: string;
  t: Translate<typeof artifactPanelStrings>;
}

/** Calls back when an artifact joins a list that had already loaded. */
function useCreation(artifacts: readonly ShownArtifact[] | undefined, onCreation: () => void): void {
  const known = useRef(artifacts);
  const latest = useLatest(onCreation);
  useEffect(() => {
    const ids = known.current && new Set(known.current.map(({ id }) => id));
    known.current = artifacts;
    if (ids && artifacts?.some(({ id }) => !ids.has(id))) latest.current();
  }, [artifacts, latest]);
}

/** Undefined while the panel is closed or has nothing to show. */
export function usePanelState(options: ArtifactPanelOptions): ArtifactPanelState | undefined {
  const client = useOptionalClient();
  const mayRestore = useConnection().principal?.roles.includes('approver');
  const listed = useArtifacts(!options.artifacts).data;
  const loaded: readonly ShownArtifact[] | undefined = options.artifacts ?? listed;
  const artifacts = loaded?.filter(({ versions }) => versions.length > 0) ?? [];

  const [ownOpen, setOwnOpen] = useState(options.defaultOpen ?? true);
  const [tab, setTab] = useState(options.defaultTab ?? 'preview');
  const [fullScreen, setFullScreen] = useState(false);
  const [reloads, setReloads] = useState(0);
  const [failure, setFailure] = useState<{ run: string; error: ArtifactError }>();
  const [stalled, setStalled] = useState(false);
  const [pick, setPick] = useState<{ id: string; version?: number; during: string }>();
  const open = options.open ?? ownOpen;
  function setOpen(next: boolean): void {
    setOwnOpen(next);
    options.onOpenChange?.(next);
  }

  const [newest] = [...artifacts].sort((a, b) => latestOf(b).createdAt - latestOf(a).createdAt);
  useCreation(loaded, () => {
    setOpen(true);
    setTab('preview');
    if (newest) options.onArtifactChange?.(newest.id);
  });

  // What a person picked holds until there is something newer to see.
  const news = newest ? `${newest.id}/${latestOf(newest).version}` : '';
  const picked = pick?.during === news ? pick : undefined;
  const artifact = artifacts.find(({ id }) => id === (options.artifactId ?? picked?.id)) ?? newest;
  const wanted = picked?.id === artifact?.id ? picked?.version : undefined;
  const version = artifact && (artifact.versions.find((one) => one.version === wanted) ?? latestOf(artifact));

  const which = { id: artifact?.id ?? '', version: version?.version ?? 0 };
  const read = useQuery('artifacts.read', which, { enabled: open && !!version && !options.artifacts });
  const run = JSON.stringify([client?.sessionId, which, reloads]);
  const baseId = useId();
  const t = useStrings(artifactPanelStrings);
  if (!open || !artifact || !version) return undefined;

  const connectedRestore =
    client && mayRestore && !options.artifacts ? () => client.request('artifacts.restore', which) : undefined;
  const restore = options.onRestore ? () => options.onRestore?.(which.id, which.version) : connectedRestore;
  return {
    artifacts,
    artifact,
    version,
    content: version.content ?? read.data?.content,
    show(id, version) {
      setPick({ id, version, during: news });
      if (id !== artifact.id) options.onArtifactChange?.(id);
    },
    restore: version === latestOf(artifact) ? undefined : restore,
    tab,
    setTab,
    run,
    reloads,
    reload: () => setReloads(reloads + 1),
    error: stalled ? { message: t('artifact.stalled') } : failure?.run === run ? failure.error : undefined,
    setStalled,
    reportError: (error) => setFailure((last) => (last?.run === run ? last : { run, error })),
    onSendError: options.onSendError,
    fullScreen,
    setFullScreen,
    close: () => setOpen(false),
    baseId,
    t,
  };
}
