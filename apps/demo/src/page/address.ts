import { useSyncExternalStore } from 'react';

function watch(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

/** The token and the session stand in the fragment, so that a reload or a second tab finds them. */
export function useAddress(): { token: string; sessionId: string } {
  const fragment = new URLSearchParams(useSyncExternalStore(watch, () => location.hash.slice(1)));
  return { token: fragment.get('token') ?? '', sessionId: fragment.get('session') || 'main' };
}

export function linkTo(sessionId: string): string {
  const fragment = new URLSearchParams(location.hash.slice(1));
  fragment.set('session', sessionId);
  return `#${fragment}`;
}

export function openSession(sessionId: string): void {
  location.hash = linkTo(sessionId);
}
