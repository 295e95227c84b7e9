import type { Turn } from '@countersign/protocol';
import {
  type FlowName,
  ToolCallCard,
  useClient,
  useMessage,
  usePendingApprovals,
  useSessionState,
  useTimeline,
} from '@countersign/react';
import { memo, type ReactNode } from 'react';
import { IconButton } from './icon.tsx';
import { Markdown } from './markdown.tsx';
import { useAttempt } from './use-attempt.ts';

interface TimelineProps {
  flow: FlowName;
  onRewind(checkpointId: string): void;
  /** Shown while the session is empty. */
  children: ReactNode;
}

function Message({ id, onRewind }: { id: string } & Pick<TimelineProps, 'onRewind'>): ReactNode {
  const { role, text, checkpointId } = useMessage(id) ?? {};
  if (!text) return null;
  if (role === 'assistant') return <Markdown text={text} />;
  if (role === 'notice') return <p className="notice">{text}</p>;
  return (
    <div className="from-user">
      {checkpointId && (
        <IconButton
          name="rewind"
          label="Rewind to before this message"
          onClick={() => onRewind(checkpointId)}
        />
      )}
      <p dir="auto">{text}</p>
    </div>
  );
}

const Call = memo(function Call({ id, flow }: { id: string; flow: FlowName }): ReactNode {
  return <ToolCallCard callId={id} approval={{ flow }} />;
});

/** The foot of the conversation: that the agent works, or the offer to go on. */
function Progress({ lastId }: { lastId: string | undefined }): ReactNode {
  const client = useClient();
  const turn = useSessionState<Turn>('turn');
  const last = useMessage(lastId);
  const asks = usePendingApprovals().length > 0;
  const { attempt, busy, error } = useAttempt();
  if (turn?.status === 'running' && !asks && !last?.streaming) return <p className="working">Working…</p>;
  // A rewind can hide the notice, and with it the reason to go on.
  if (!turn?.reason || last?.role !== 'notice') return null;
  return (
    <p className="go-on">
      <button
        type="button"
        className="cs-button"
        disabled={busy}
        onClick={() => attempt(() => client.request('turns.continue', {}))}
      >
        {turn.status === 'failed' ? 'Try again' : 'Continue'}
      </button>
      {error && <span role="alert">{error}</span>}
    </p>
  );
}

export function Timeline({ flow, onRewind, children }: TimelineProps): ReactNode {
  const { items, hasEarlier, loadEarlier } = useTimeline();
  const { attempt, busy } = useAttempt();
  if (items.length === 0) return children;
  return (
    <div className="timeline">
      {hasEarlier && (
        <button
          type="button"
          className="cs-button"
          data-variant="ghost"
          disabled={busy}
          onClick={() => attempt(loadEarlier)}
        >
          Show earlier
        </button>
      )}
      {items.map(({ kind, id }) =>
        kind === 'call' ? (
          <Call key={id} id={id} flow={flow} />
        ) : (
          <Message key={id} id={id} onRewind={onRewind} />
        ),
      )}
      <Progress lastId={items.at(-1)?.id} />
    </div>
  );
}
