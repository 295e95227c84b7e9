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
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { openSession } from './address.ts';
import { Composer } from './composer.tsx';
import { IconButton } from './icon.tsx';
import { Panel, type PanelName } from './panel.tsx';
import { Settings, useFlow } from './settings.tsx';
import { Sidebar } from './sidebar.tsx';
import { Timeline } from './timeline.tsx';
import { Welcome } from './welcome.tsx';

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

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      // On some layouts AltGr reports Ctrl and Alt, and types a letter.
      if (!event.ctrlKey || !event.altKey || event.getModifierState('AltGraph')) return;
      if (/^[a-z]$/i.test(event.key) ? event.key.toLowerCase() !== 'z' : event.code !== 'KeyZ') return;
      event.preventDefault();
      setRewind({});
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);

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
      <main className="chat">
        <header className="bar">
          <IconButton name="menu" label="Menu" onClick={() => setMenuOpen(true)} />
          <h1>
            <VisibleText text={title ?? 'New session'} />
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
          <PlanView />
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
        onShow={() => show(matchMedia('(width < 900px)').matches ? undefined : panel)}
      />
    </div>
  );
}
