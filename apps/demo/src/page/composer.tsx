import type { Turn } from '@countersign/protocol';
import { useClient, usePendingApprovals, useSessionState, VisibleText } from '@countersign/react';
import { type ReactNode, useState } from 'react';
import { Cost } from './cost.tsx';
import { Icon } from './icon.tsx';
import { useAttempt } from './use-attempt.ts';
import { isScripted, type Model } from './welcome.tsx';

/** What the script can play. */
const suggestions: { text: string; inPlanMode?: true }[] = [
  { text: 'Fix the failing tests' },
  { text: 'Create hello.txt' },
  { text: 'Rename formatCents to formatPrice' },
  { text: 'Draw a diagram' },
  { text: 'Build an interactive page' },
  { text: 'Revise the page' },
  { text: 'Plan the fix first', inPlanMode: true },
  { text: 'Have a subagent run the tests' },
];

const newDraft = (text = ''): { id: string; text: string } => ({ id: crypto.randomUUID(), text });

export function Composer({
  model,
  onSend,
}: {
  model: Model;
  onSend(text: string, messageId?: string): Promise<void>;
}): ReactNode {
  const client = useClient();
  const running = useSessionState<Turn>('turn')?.status === 'running';
  const pins = useSessionState<string[]>('pins') ?? [];
  const asks = usePendingApprovals().length > 0;
  const { attempt, busy, error } = useAttempt();
  // A draft keeps its id until it is changed, so sending it again after a lost reply stores it once.
  const [draft, setDraft] = useState(newDraft);
  const ready = !busy && draft.text.trim() !== '';

  async function submit(): Promise<void> {
    if (ready && (await attempt(() => onSend(draft.text, draft.id))))
      setDraft((now) => (now === draft ? newDraft() : now));
  }

  async function suggest({ text, inPlanMode }: (typeof suggestions)[number]): Promise<void> {
    if (inPlanMode) await client.request('mode.set', { mode: 'plan' });
    await onSend(text);
  }

  return (
    <>
      {isScripted(model) && !running && (
        <div className="suggestions">
          {suggestions.map((suggestion) => (
            <button
              key={suggestion.text}
              type="button"
              disabled={busy}
              onClick={() => attempt(() => suggest(suggestion))}
            >
              {suggestion.text}
            </button>
          ))}
        </div>
      )}
      {error && (
        <p className="cs-note" data-tone="danger" role="alert">
          {error}
        </p>
      )}
      <div className="composer">
        <textarea
          aria-label="Message"
          dir="auto"
          rows={1}
          placeholder={running && asks ? 'Answer above, or say what to do instead' : 'Message the agent'}
          value={draft.text}
          onChange={(event) => setDraft(newDraft(event.target.value))}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            submit();
          }}
        />
        <footer>
          <div className="facts">
            <span className="cs-chip" data-tone={isScripted(model) ? 'accent' : undefined}>
              {isScripted(model) ? 'Scripted agent' : model.id}
            </span>
            <Cost />
            {pins.map((path) => (
              <button
                key={path}
                type="button"
                className="cs-chip pin"
                aria-label={`Unpin ${path}`}
                onClick={() => attempt(() => client.request('turns.unpin', { path }))}
              >
                <Icon name="pin" />
                <VisibleText text={path} />
                <Icon name="close" />
              </button>
            ))}
          </div>
          {running && (
            <button
              type="button"
              className="cs-button"
              onClick={() => attempt(() => client.request('turns.stop', {}))}
            >
              <Icon name="stop" />
              Stop
            </button>
          )}
          <button
            type="button"
            className="cs-button"
            data-variant="primary"
            data-icon
            aria-label="Send"
            disabled={!ready}
            onClick={submit}
          >
            <Icon name="send" />
          </button>
        </footer>
      </div>
    </>
  );
}
