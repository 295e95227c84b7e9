'use client';
import type { ArtifactSignal } from '@countersign/protocol';
import { type ComponentPropsWithoutRef, type ReactNode, useEffect, useRef, useState } from 'react';
import { useLatest } from '../primitives/use-latest.ts';
import type { ArtifactError } from './artifact.ts';
import { watchFrame } from './watch-frame.ts';

const maxMessageLength = 2000;
const stuckAfterMs = 2000;

interface ServedFrameProps extends Omit<ComponentPropsWithoutRef<'iframe'>, 'onError'> {
  title: string;
  url: string;
  /** The page at `url` is about to be replaced, so what it says no longer counts. */
  outdated: boolean;
  onError(error: ArtifactError): void;
  /** Only a page of the runtime answers when asked whether it still runs. */
  onSilence?(stalled: boolean): void;
}

/** A page of the runtime. Each new one loads into the same frame, so the old stays in sight until it is there. */
export function ServedFrame({
  title,
  url,
  outdated,
  onError,
  onSilence,
  ...props
}: ServedFrameProps): ReactNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const [src, setSrc] = useState(url);
  const latest = useLatest({ outdated, onError });
  const shown = useRef<{ url: string; replaced?: Window }>({ url });

  useEffect(() => {
    const outer = frame.current?.contentWindow;
    if (!outer || shown.current.url === url) return;
    const replaced = outer.length > 0 ? outer[0] : undefined;
    shown.current = { url, replaced };
    // A page that is still arriving can swallow the next navigation, and has nothing in sight to keep.
    if (!replaced) return setSrc(url);
    // Setting `src` would add a step to the host's history.
    outer.location.replace(url);
    // A page in an endless loop never gives way, so its frame is thrown out.
    const timer = setTimeout(() => !replaced.closed && setSrc(url), stuckAfterMs);
    return () => clearTimeout(timer);
  }, [url]);

  useEffect(() => {
    function listen({ source, data }: MessageEvent<ArtifactSignal | undefined>): void {
      const outer = frame.current?.contentWindow;
      if (!outer || (source as Window | null)?.parent !== outer || source === shown.current.replaced) return;
      if (data?.type !== 'countersign-artifact' || data.event !== 'error' || latest.current.outdated) return;
      const line = Number.isInteger(data.line) ? data.line : undefined;
      latest.current.onError({ message: String(data.message).slice(0, maxMessageLength), line });
    }
    addEventListener('message', listen);
    return () => removeEventListener('message', listen);
  }, [latest]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each page, and each frame, is watched afresh
  useEffect(
    () => (frame.current && onSilence ? watchFrame(frame.current, onSilence) : undefined),
    [url, src, onSilence],
  );

  return (
    <iframe
      {...props}
      key={src}
      ref={frame}
      title={title}
      src={src}
      sandbox="allow-scripts allow-forms"
      referrerPolicy="no-referrer"
    />
  );
}
