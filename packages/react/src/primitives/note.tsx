import type { ComponentPropsWithoutRef, ReactNode } from 'react';
import { alertIcon, Icon, infoIcon } from './icons.tsx';
import { VisibleText } from './visible-text.tsx';

interface NoteProps extends ComponentPropsWithoutRef<'p'> {
  /** With none, there is no note. */
  text: string | false | undefined;
  tone?: 'warning' | 'danger';
}

export function Note({ text, tone, ...props }: NoteProps): ReactNode {
  if (!text) return null;
  return (
    <p className="cs-note" data-tone={tone} {...props}>
      <Icon path={tone ? alertIcon : infoIcon} />
      <bdi>
        <VisibleText text={text} multiline />
      </bdi>
    </p>
  );
}

/** Why a request failed, announced as it appears. */
export function ErrorNote({ message }: { message: string | undefined }): ReactNode {
  return <Note text={message} tone="danger" data-cs-part="error" role="alert" />;
}
