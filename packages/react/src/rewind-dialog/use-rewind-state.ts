'use client';
import type { Checkpoint, RewindOptions, RewindPreview, RewindResult } from '@countersign/protocol';
import { useState } from 'react';
import { useSettled } from '../approval-card/use-settled.ts';
import { hasCode } from '../client/request-error.ts';
import type { LoadRows } from '../diff-preview/index.ts';
import { useAction } from '../primitives/use-action.ts';
import { useApprover } from '../provider/use-approver.ts';
import { useQuery } from '../provider/use-query.ts';
import { type Translate, useStrings } from '../strings/strings.tsx';
import { rewindDialogStrings } from './strings.ts';

export type RewindScope = 'both' | 'files' | 'conversation';
export type RewindRequest = RewindOptions & { checkpointId: string };

export interface RewindSource {
  /** Where to go back to. Defaults to the newest checkpoint. The person may pick another. */
  checkpointId?: string;
  defaultScope?: RewindScope;
  /** With no provider: what the rewind would do, and the way to carry it out. An undo is a rewind too. */
  preview?: RewindPreview;
  onRewind?(request: RewindRequest): Promise<RewindResult> | RewindResult;
  loadRows?: LoadRows;
  /** Called after a rewind, and after its undo. */
  onRewound?(result: RewindResult, request: RewindRequest): void;
}

export interface Rewind extends Pick<RewindSource, 'loadRows' | 'preview' | 'checkpointId'> {
  /** Those to pick from, newest first. */
  checkpoints?: readonly Checkpoint[];
  pick(checkpointId: string): void;
  loading: boolean;
  scope: RewindScope;
  setScope(scope: RewindScope): void;
  /** The paths of the preview that the person has unticked. */
  keep: readonly string[];
  setKeep(paths: string[]): void;
  /** The last attempt was refused because the preview was out of date. */
  stale: boolean;
  /** Present once it has happened. */
  outcome?: { result: RewindResult; undone: boolean };
  /** Each is absent while it cannot be done. */
  apply?(): void;
  undo?(): void;
  busy: boolean;
  error?: string;
  t: Translate<typeof rewindDialogStrings>;
}

export function useRewindState(source: RewindSource): Rewind {
  const t = useStrings(rewindDialogStrings);
  const { request, offline } = useApprover();
  const action = useAction();
  const [picked, setPicked] = useState<string>();
  const [scope, setScope] = useState(source.defaultScope ?? 'both');
  const [unticked, setKeep] = useState<string[]>([]);
  const [stale, setStale] = useState(false);
  const [outcome, setOutcome] = useState<Rewind['outcome']>();

  const list = useQuery('checkpoints.list', { limit: 200 }, { enabled: !source.preview && !outcome });
  const checkpointId = picked ?? source.checkpointId ?? list.data?.[0]?.id;
  const asked = useQuery(
    'rewind.preview',
    { checkpointId: checkpointId ?? '' },
    { enabled: !!checkpointId && !source.preview && !outcome },
  );
  const preview = source.preview ?? asked.data;
  // "Undo rewind" appears where "Rewind" was, and a new preview must be seen before it is accepted.
  const settled = useSettled(`${preview?.digest} ${outcome?.undone}`);

  const send = source.onRewind ?? (request && ((input: RewindRequest) => request('rewind.apply', input)));
  const what = { files: scope !== 'conversation', conversation: scope !== 'files' };
  const shownPaths = new Set(preview?.files.map(({ path }) => path));
  const keep = unticked.filter((path) => shownPaths.has(path));
  const { messages = 0, calls = 0 } = preview?.conversation ?? {};
  const changesSomething =
    (what.files && shownPaths.size > keep.length) || (what.conversation && messages + calls > 0);
  const ready = !!send && settled && !offline && !action.busy;

  async function rewind(input: RewindRequest): Promise<void> {
    if (!send) return;
    setStale(false);
    try {
      const result = await send(input);
      setOutcome({ result, undone: !!outcome });
      source.onRewound?.(result, input);
    } catch (refusal) {
      if (!hasCode(refusal, 'stale-preview')) throw refusal;
      setStale(true);
      asked.refresh();
    }
  }

  const forwards = {
    checkpointId: checkpointId ?? '',
    ...what,
    ...(what.files && { keep, digest: preview?.digest }),
  };
  return {
    ...{ checkpointId, preview, scope, setScope, keep, setKeep, stale, outcome, t },
    checkpoints: !checkpointId || list.data?.some(({ id }) => id === checkpointId) ? list.data : undefined,
    pick(id) {
      setPicked(id);
      setKeep([]);
      setStale(false);
    },
    loadRows: source.loadRows,
    loading: checkpointId ? asked.loading : list.loading,
    apply: ready && changesSomething && !outcome ? () => action.run(() => rewind(forwards)) : undefined,
    undo:
      ready && outcome && !outcome.undone
        ? () => action.run(() => rewind({ checkpointId: outcome.result.undoId, ...what }))
        : undefined,
    busy: action.busy,
    error: action.error ?? (checkpointId ? asked : list).error?.message,
  };
}
