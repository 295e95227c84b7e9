'use client';
import type { DiffFile } from '@countersign/protocol';
import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { countHunks } from '../diff-preview/index.ts';
import { PreviewView } from '../preview-view/preview-view.tsx';
import { Note } from '../primitives/note.tsx';
import { onDemand } from '../primitives/on-demand.tsx';
import { type Part, part } from '../primitives/parts.ts';
import { useOutput } from '../provider/hooks.ts';
import { useStrings } from '../strings/strings.tsx';
import { type ToolPreviewProps, useApprovalCard, useWholeInput } from './card-state.ts';
import { approvalCardStrings } from './card-strings.ts';
import { appliableFiles } from './offer.ts';

const TrialReport = /* @__PURE__ */ onDemand(
  async () => (await import('./steps/trial-report.tsx')).TrialReport,
);

const TrialOutput = /* @__PURE__ */ onDemand(
  async () => (await import('./steps/trial-report.tsx')).TrialOutput,
);

/** What a waiting call prints comes from a trial run. Its report takes over once the run ends. */
function LiveTrial(): ReactNode {
  const output = useOutput(useApprovalCard().approval.callId);
  return output && <TrialOutput output={output} />;
}

/** A diff whose hunks go into the draft. There is no yes until it has been drawn, nor while a part fails to load. */
function CardDiff({ files, choosable }: { files: DiffFile[]; choosable: boolean }): ReactNode {
  const t = useStrings(approvalCardStrings);
  const { draft, change, loadRows, busy, step, holdYes } = useApprovalCard();
  const [outcome, setOutcome] = useState<'drawn' | 'failed'>();
  const drawn = outcome === 'drawn';
  useEffect(() => (drawn ? undefined : holdYes()), [drawn, holdYes]);
  const choose = (hunks: number[]): void =>
    change({ hunks: hunks.length < countHunks(files) ? hunks : undefined });
  return (
    <>
      <PreviewView
        preview={{ kind: 'diff', files }}
        diff={{
          loadRows,
          hunks: draft.hunks,
          onHunksChange: choosable ? choose : undefined,
          disabled: busy || !!step,
          onShown: setOutcome,
        }}
      />
      <Note text={outcome === 'failed' && t('approvalCard.unseen')} tone="warning" role="status" />
    </>
  );
}

function RuntimePreview(): ReactNode {
  const { preview, input, accepts } = useApprovalCard().approval;
  if (preview?.kind === 'diff') return <CardDiff files={preview.files} choosable={accepts.hunks} />;
  const fields = typeof input === 'object' ? { ...input } : { input };
  return <PreviewView preview={preview ?? { kind: 'fields', fields }} />;
}

function HostPreview({ View }: { View: ComponentType<ToolPreviewProps> }): ReactNode {
  const { approval, draft, change } = useApprovalCard();
  const { input } = useWholeInput(approval);
  if (input === undefined) return <RuntimePreview />;
  const edit: ToolPreviewProps['onInputChange'] = (edited, state) =>
    change({
      input: JSON.stringify(edited) === JSON.stringify(input) ? undefined : edited,
      invalid: state?.invalid,
    });
  return (
    <div data-cs-host="">
      <View
        approval={approval}
        input={draft.input ?? input}
        onInputChange={approval.accepts.input ? edit : undefined}
      />
    </div>
  );
}

/** What the call would do: the host's preview for its tool, or else the runtime's. Then what a trial run did. */
export const Preview: Part<'div'> = /* @__PURE__ */ part('div', 'preview', function usePreview(props) {
  const { approval, previews = {}, step } = useApprovalCard();
  const { tool, trial } = approval;
  const View = Object.hasOwn(previews, tool) && previews[tool];
  const children = (
    <>
      {View ? <HostPreview View={View} /> : <RuntimePreview />}
      {trial && <TrialReport trial={trial} />}
      {trial && trial.files.length > 0 && (
        <CardDiff key={trial.id} files={trial.files} choosable={!!appliableFiles(approval)} />
      )}
      <LiveTrial />
    </>
  );
  // It shows the agent's input, so it must not stand beside an edited one.
  return { children, hidden: step?.kind === 'edit' || step?.more?.input !== undefined, ...props };
});
