'use client';
import type { Approval, Call, Message, SessionEvent, SessionInfo } from '@countersign/protocol';
import { useCallback, useEffect, useSyncExternalStore } from 'react';
import type { Connection, TimelineItem, Topic, Topics } from '../client/client.ts';
import { blankTopic } from '../client/topic-store.ts';
import { useLatest } from '../primitives/use-latest.ts';
import { useClient, useOptionalClient } from './provider.tsx';

/** Re-renders for this topic alone. Outside a provider every topic is empty, so props can stand in. */
export function useTopic<Name extends Topic>(topic: Name): Topics[Name] {
  const client = useOptionalClient();
  return useSyncExternalStore(
    useCallback((listener) => client?.watch(topic, listener) ?? (() => {}), [client, topic]),
    () => (client?.get ?? blankTopic)(topic),
    () => (client?.getInitial ?? blankTopic)(topic),
  );
}

export function useConnection(): Connection {
  return useTopic('connection');
}

/** The open questions, oldest first. */
export function usePendingApprovals(): readonly Approval[] {
  return useTopic('pending');
}

export function useCall(callId: string | undefined): Call | undefined {
  return useTopic(`call:${callId ?? ''}`);
}

/** A message, whose text grows while it streams. */
export function useMessage(messageId: string | undefined): Message | undefined {
  return useTopic(`message:${messageId ?? ''}`);
}

/** What a call has printed while it runs. Once it ends, read its `result`. */
export function useOutput(callId: string | undefined): string {
  return useTopic(`output:${callId ?? ''}`) ?? '';
}

/** One named value of the session, such as `mode`, `panic`, `plan` or `turn`. */
export function useSessionState<Value = unknown>(key: string): Value | undefined {
  return useTopic(`state:${key}`) as Value | undefined;
}

export interface Timeline {
  /** Ids only, so that a list does not re-render when one of its entries changes. */
  items: readonly TimelineItem[];
  hasEarlier: boolean;
  loadEarlier(): Promise<void>;
}

export function useTimeline(): Timeline {
  const { loadEarlier } = useClient();
  return { items: useTopic('timeline'), hasEarlier: useTopic('earlier') !== undefined, loadEarlier };
}

/** Every session that this person may see, newest first, kept up to date. */
export function useSessions(): readonly SessionInfo[] {
  const client = useOptionalClient();
  const open = useConnection().status === 'open';
  useEffect(() => {
    // A failure leaves the last list standing, and the next connection asks again.
    if (open) client?.request('sessions.list', {}).catch(() => {});
  }, [client, open]);
  return useTopic('sessions');
}

/** Calls the listener with each event of the session, without re-rendering. */
export function useSessionEvent(listener: (event: SessionEvent) => void): void {
  const client = useOptionalClient();
  const latest = useLatest(listener);
  useEffect(() => client?.onEvent((event) => latest.current(event)), [client, latest]);
}
