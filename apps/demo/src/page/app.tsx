import {
  ArtifactPanel,
  AttentionPill,
  FullAccessBanner,
  ModeSwitch,
  PanicBanner,
  PanicButton,
  PlanView,
  RewindDialog,
  useClient,
  useConnection,
  useQuery,
  useSessionState,
  VisibleText,
} from '@countersign/react';
import { type ReactNode, useCallback, useRef, useState } from 'react';
import { openSession } from './address.ts';
import { Composer } from './composer.tsx';
import { IconButton } from './icon.tsx';
import { Panel, type PanelName } from './panel.tsx';
import { Settings, useFlow } from './settings.tsx';
import { Sidebar } from './sidebar.tsx';
import { Timeline } from './timeline.tsx';
import { useRewindKey } from './use-rewind-key.ts';
import { Welcome } from './welcome.tsx';

/** Below this width a panel covers the conversation. */
const isNarrow = (): boolean => matchMedia('(width < 900px)').matches;

export function App(): ReactNode {
  const client = useClient();
  const { status } = useConnection();
  const title = useSessionState<string>('title');
  // The server has no model when the agent runs elsewhere, as behind `countersign mcp`.
  const { data: model, error: noModel } = useQuery('turns.model', {});
  const [flow, setFlow] = useFlow();
  const [menuOpen, setMenuOpen] = useState(false);
  const [panel, setPanel] = useState<PanelName | 'artifacts'>();
  const [rewind, setRewind] = useState<{ checkpointId?: string }>();
  const scroller = useRef<HTMLDivElement>(null);

  useRewindKey(useCallback(() => setRewind({}), []));

  function show(name?: typeof panel): void {
    setPanel(name);
    setMenuOpen(false);
  }

  async function send(text: string, messageId?: string): Promise<void> {
    await client.request('turns.send', { text, messageId });
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  if (status === 'refused') {
    return (
      <main className="welcome">
        <h1>This link does not work</h1>
        <p role="alert">
          Every start makes a new token. Open the link that Countersign printed in your terminal.
        </p>
      </main>
    );
  }
  return (
    <div className="app">
      <Sidebar
        open={menuOpen}
        onClose={() => setMenuOpen(false)}
        panel={panel}
        onPanel={show}
        mayStart={Boolean(model)}
      >
        <Settings flow={flow} onFlow={setFlow} />
      </Sidebar>
      {menuOpen && (
        <button
          type="button"
          className="backdrop"
          aria-hidden
          tabIndex={-1}
          onClick={() => setMenuOpen(false)}
        />
      )}
      <main className="chat">
        <header className="bar">
          <IconButton name="menu" label="Menu" onClick={() => setMenuOpen(true)} />
          <h1>
            <VisibleText text={title ?? 'Untitled session'} />
          </h1>
          <ModeSwitch />
          <IconButton name="rewind" label="Rewind (Ctrl+Alt+Z)" onClick={() => setRewind({})} />
          <PanicButton />
        </header>
        <div className="banners">
          <FullAccessBanner />
          <PanicBanner />
          {status === 'offline' && (
            <p className="cs-note" data-tone="warning" role="status">
              Offline. Reconnecting…
            </p>
          )}
        </div>
        <div className="scroller" ref={scroller}>
          <Timeline flow={flow} onRewind={(checkpointId) => setRewind({ checkpointId })}>
            {(model || noModel) && <Welcome model={model} />}
          </Timeline>
        </div>
        <div className="dock">
          <PlanView defaultOpen={matchMedia('(width >= 900px) and (height >= 860px)').matches} />
          {model && <Composer model={model} onSend={send} />}
        </div>
      </main>
      {panel && panel !== 'artifacts' && <Panel name={panel} onClose={() => show()} />}
      <ArtifactPanel
        className="panel"
        open={panel === 'artifacts'}
        onOpenChange={(open) => show(open ? 'artifacts' : undefined)}
        onSendError={model && ((text) => send(text))}
      />
      <RewindDialog
        open={Boolean(rewind)}
        checkpointId={rewind?.checkpointId}
        onClose={() => setRewind(undefined)}
      />
      <AttentionPill
        scroller={scroller}
        countInTitle
        onOpenSession={openSession}
        onShow={() => show(isNarrow() ? undefined : panel)}
      />
    </div>
  );
}
