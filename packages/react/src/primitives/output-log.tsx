'use client';
import { type ReactNode, useEffect, useRef } from 'react';
import { follow } from '../attention-pill/follow.ts';
import { VisibleText } from './visible-text.tsx';

const drawnStep = 30_000;

/** Where the drawn end of a long output starts. It moves in whole steps, so the lines in sight seldom shift. */
export function drawnFrom(output: string): number {
  return Math.max(0, Math.floor(output.length / drawnStep) - 1) * drawnStep;
}

/** What a program prints. It follows the end for as long as the reader leaves it there. */
export function OutputLog({ text, label }: { text: string; label: string }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    if (!box.current) return;
    const follower = follow(box.current);
    follower.resume();
    return follower.stop;
  }, []);
  return (
    <pre
      ref={box}
      className="cs-call-scroll cs-call-output"
      dir="ltr"
      role="log"
      aria-live="off"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
    >
      <VisibleText text={text.replace(/\n$/, '')} multiline />
    </pre>
  );
}
