'use client';
import type { Image } from '@countersign/protocol';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { visibleString } from '../../primitives/visible-text.tsx';
import { usePhrase } from '../../strings/strings.tsx';
import { useToolCall } from '../root.tsx';

async function decode({ data, mediaType }: Image): Promise<ImageBitmap> {
  const text = atob(data);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return createImageBitmap(new Blob([bytes], { type: mediaType }));
}

/** Drawn on a canvas, because `default-src 'self'` refuses both data and blob URLs. */
export function ImageResult({ image: { data, mediaType } }: { image: Image }): ReactNode {
  const { call, t } = useToolCall();
  const summary = visibleString(usePhrase()(call.phrase, call.summary ?? call.tool));
  const canvas = useRef<HTMLCanvasElement>(null);
  const [broken, setBroken] = useState<string>();
  useEffect(() => {
    let current = true;
    decode({ data, mediaType }).then(
      (bitmap) => {
        if (current && canvas.current) {
          const { width, height } = bitmap;
          Object.assign(canvas.current, { width, height }).getContext('2d')?.drawImage(bitmap, 0, 0);
        }
        bitmap.close();
      },
      () => setBroken(data),
    );
    return () => {
      current = false;
    };
  }, [data, mediaType]);
  if (broken === data) return <p className="cs-muted">{t('toolCallCard.badImage')}</p>;
  return (
    <canvas
      ref={canvas}
      className="cs-preview-box cs-call-image"
      role="img"
      aria-label={t('toolCallCard.image', { summary })}
    />
  );
}
