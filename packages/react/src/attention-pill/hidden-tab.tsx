'use client';
import { useEffect, useRef, useSyncExternalStore } from 'react';
import { useLatest } from '../primitives/use-latest.ts';
import { visibleString } from '../primitives/visible-text.tsx';
import { usePendingApprovals } from '../provider/hooks.ts';
import { useOptionalClient } from '../provider/provider.tsx';
import { usePhrase, useStrings } from '../strings/strings.tsx';
import { useAttention } from './root.tsx';
import { attentionPillStrings } from './strings.ts';

export interface HiddenTabOptions {
  /** While the tab is hidden, its title starts with the number of questions that wait. */
  countInTitle?: boolean;
  /** A question that comes while the tab is hidden raises a notification, if the page has permission. */
  notify?: boolean;
}

function watchVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

function useCountInTitle(count: number): void {
  const t = useStrings(attentionPillStrings);
  useEffect(() => {
    if (count === 0) return;
    const { title } = document;
    document.title = t('attentionPill.title', { count, title });
    const counted = document.title;
    return () => {
      // The host may have set a title of its own since.
      if (document.title === counted) document.title = title;
    };
  }, [count, t]);
}

/** One notification stands for all that waits. It goes when they are answered, or when the reader is back. */
function useNotification(wanted: boolean): void {
  const t = useStrings(attentionPillStrings);
  const { pending, show } = useAttention();
  const newest = pending.at(-1);
  const approval = usePendingApprovals().find(({ callId }) => callId === newest);
  const latest = useLatest({
    title: t('attentionPill.approvals', { count: pending.length }),
    body: visibleString(usePhrase()(approval?.phrase, approval?.summary ?? '')),
    // Tabs on one session share it, so the person is told once.
    tag: `countersign:${useOptionalClient()?.sessionId ?? ''}`,
    open: () => show(pending[0]),
  });
  const seen = useRef(new Set<string>());
  useEffect(() => {
    if (!document.hidden) seen.current = new Set(pending);
  });
  useEffect(() => {
    if (!wanted || !newest || seen.current.has(newest) || globalThis.Notification?.permission !== 'granted')
      return;
    const { title, body, tag } = latest.current;
    let notification: Notification;
    try {
      notification = new Notification(title, { body, tag });
    } catch {
      // Chrome on Android grants the permission, but lets only a service worker use it.
      return;
    }
    notification.onclick = () => {
      window.focus();
      latest.current.open();
    };
    return () => notification.close();
  }, [wanted, newest, latest]);
}

/** Draws nothing. It speaks for the page while its tab is hidden. */
export function HiddenTab({ countInTitle, notify = false }: HiddenTabOptions): null {
  const hidden = useSyncExternalStore(
    watchVisibility,
    () => document.hidden,
    () => false,
  );
  const { pending } = useAttention();
  useCountInTitle(hidden && countInTitle ? pending.length : 0);
  useNotification(hidden && notify);
  return null;
}
