'use client';
import type { SessionInfo } from '@countersign/protocol';
import { listIcon } from '../primitives/icons.tsx';
import { type Part, part } from '../primitives/parts.ts';
import { useSessions } from '../provider/hooks.ts';
import { useOptionalClient } from '../provider/provider.tsx';
import { usePillProps } from './pills.tsx';

export interface OtherSessionsOptions {
  /** Called with the newest other session in which a call waits. */
  onOpenSession(sessionId: string): void;
  /** With no provider: the other sessions. */
  sessions?: readonly Pick<SessionInfo, 'id' | 'waiting'>[];
}

export const OtherSessions: Part<'button', OtherSessionsOptions> = /* @__PURE__ */ part<
  'button',
  OtherSessionsOptions
>('button', 'sessions', function useOtherSessions({ onOpenSession, sessions, ...props }) {
  const here = useOptionalClient()?.sessionId;
  const known = useSessions();
  const others = (sessions ?? known).filter(({ id, waiting }) => waiting > 0 && id !== here);
  return usePillProps(
    props,
    'sessions',
    others.length,
    listIcon,
    () => others[0] && onOpenSession(others[0].id),
  );
});
