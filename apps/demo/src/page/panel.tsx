import { AuditLog, PermissionsPanel } from '@countersign/react';
import type { ComponentType, ReactNode } from 'react';
import { IconButton } from './icon.tsx';
import { ToolConsole } from './tool-console.tsx';

export type PanelName = 'console' | 'permissions' | 'audit';

export const panels: Record<PanelName, { title: string; Content: ComponentType }> = {
  console: { title: 'Tool console', Content: ToolConsole },
  permissions: { title: 'Permissions', Content: PermissionsPanel },
  audit: { title: 'Audit log', Content: AuditLog },
};

export function Panel({ name, onClose }: { name: PanelName; onClose(): void }): ReactNode {
  const { title, Content } = panels[name];
  return (
    <section className="panel" aria-label={title}>
      <header className="bar">
        <h2>{title}</h2>
        <IconButton name="close" label="Close the panel" onClick={onClose} />
      </header>
      <div className="panel-body">
        <Content />
      </div>
    </section>
  );
}
