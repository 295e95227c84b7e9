import { useArtifacts, useClient, useSessions, useTopic, VisibleText } from '@countersign/react';
import type { ReactNode } from 'react';
import { linkTo, openSession } from './address.ts';
import { Icon, IconButton } from './icon.tsx';
import { type PanelName, panels } from './panel.tsx';

interface SidebarProps {
  /** On a narrow page it is a drawer. */
  open: boolean;
  onClose(): void;
  panel: string | undefined;
  onPanel(name?: PanelName | 'artifacts'): void;
  mayStart: boolean;
  children: ReactNode;
}

export function Sidebar({ open, onClose, panel, onPanel, mayStart, children }: SidebarProps): ReactNode {
  const { sessionId } = useClient();
  const workspace = useTopic('workspace');
  const sessions = useSessions().filter(
    (session) =>
      session.id === sessionId || session.waiting > 0 || (session.title && session.workspace === workspace),
  );
  const hasArtifacts = Boolean(useArtifacts().data?.length);
  const names = [...(hasArtifacts ? (['artifacts'] as const) : []), ...(Object.keys(panels) as PanelName[])];
  return (
    <aside className="sidebar" aria-label="Menu" data-open={open || undefined}>
      <header className="bar">
        <img src="/icon.svg" alt="" width={22} height={22} />
        <div className="brand">
          <b>Countersign</b>
          <small title={workspace}>{workspace?.split(/[/\\]/).at(-1)}</small>
        </div>
        {mayStart && (
          <IconButton name="plus" label="New session" onClick={() => openSession(crypto.randomUUID())} />
        )}
        <IconButton name="close" label="Close the menu" onClick={onClose} />
      </header>
      <nav className="sessions" aria-label="Sessions">
        {sessions.map(({ id, title, waiting }) => (
          <a
            key={id}
            href={linkTo(id)}
            aria-current={id === sessionId ? 'page' : undefined}
            onClick={onClose}
          >
            <span>
              <VisibleText text={title ?? 'Untitled session'} />
            </span>
            {waiting > 0 && (
              <span className="cs-chip" data-tone="warning">
                {waiting} waiting
              </span>
            )}
          </a>
        ))}
      </nav>
      <nav aria-label="Panels">
        {names.map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={panel === name}
            onClick={() => onPanel(panel === name ? undefined : name)}
          >
            <Icon name={name} />
            {name === 'artifacts' ? 'Artifacts' : panels[name].title}
          </button>
        ))}
      </nav>
      {children}
    </aside>
  );
}
