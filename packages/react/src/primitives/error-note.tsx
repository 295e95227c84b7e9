import type { ReactNode } from 'react';
import { alertIcon, Icon } from './icons.tsx';
import { VisibleText } from './visible-text.tsx';

/** Why a request failed, announced as it appears. */
export function ErrorNote({ message }: { message: string | undefined }): ReactNode {
  if (!message) return null;
  return (
    <p className="cs-note" data-tone="danger" data-cs-part="error" role="alert">
      <Icon path={alertIcon} />
      <bdi>
        <VisibleText text={message} multiline />
      </bdi>
    </p>
  );
}
