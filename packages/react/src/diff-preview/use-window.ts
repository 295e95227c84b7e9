'use client';
import { type RefObject, useEffect, useMemo, useState } from 'react';
import { useBeforePaint } from '../primitives/use-before-paint.ts';
import { useLatest } from '../primitives/use-latest.ts';

interface Entry {
  key: string;
  size: number;
}

export interface ListWindow {
  /** The entries to draw. Each element carries its key as `data-key`. */
  start: number;
  end: number;
  /** The first entry in sight. */
  first: number;
  /** The pixels of the entries in a range: as measured, or else as guessed. */
  sizeOf(from: number, to: number): number;
  /** Scrolls an entry to this many pixels below the top, and focuses it. */
  reveal(index: number, margin: number): void;
}

/**
 * Draws only the entries in sight. Wrapped rows have no known height, so each is measured once drawn, and
 * the scroll position is corrected to hold the first entry in sight where the reader has it. `overscan` is
 * the pixels drawn beyond each edge. The first paint waits for no measuring, and fills `expectedHeight`.
 */
export function useWindow(
  entries: Entry[],
  scroller: RefObject<HTMLElement | null>,
  overscan: number,
  expectedHeight: number,
): ListWindow {
  const [view, setView] = useState({ height: 0 });
  // The anchor (`key`, `index`, `top`) moves with each scroll event, ahead of the render that follows it.
  const [memory] = useState(() => ({
    sizes: new Map<string, number>(),
    key: '',
    index: 0,
    top: 0,
    focus: false,
  }));
  // By position, since each scroll adds up thousands of them.
  const sizes = useMemo(
    () => entries.map(({ key, size }) => memory.sizes.get(key) ?? size),
    [entries, memory],
  );
  const sizeOf = (from: number, to = from + 1): number => {
    let sum = 0;
    for (let index = from; index < to; index++) sum += sizes[index] as number;
    return sum;
  };

  const anchor = (): number => {
    if (entries[memory.index]?.key === memory.key) return memory.index;
    const found = entries.findIndex((entry) => entry.key === memory.key);
    return Math.max(0, found < 0 ? Math.min(memory.index, entries.length - 1) : found);
  };

  const first = anchor();
  let start = first;
  for (let left = overscan; start > 0 && left > 0; ) left -= sizeOf(--start);
  let end = Math.min(first + 1, entries.length);
  for (let left = (view.height || expectedHeight) + overscan; end < entries.length && left > 0; )
    left -= sizeOf(end++);

  function settle(): void {
    const element = scroller.current;
    const height = element?.clientHeight;
    if (!height) return;
    const guessed = sizeOf(0, end);
    for (const drawn of element.querySelectorAll<HTMLElement>('[data-key]')) {
      const key = drawn.dataset.key as string;
      const size = drawn.offsetHeight;
      if (memory.sizes.get(key) !== size) sizes[entries.findIndex((entry) => entry.key === key)] = size;
      memory.sizes.set(key, size);
      if (memory.focus && key === memory.key) {
        (drawn.querySelector<HTMLElement>('input:enabled') ?? drawn).focus({ preventScroll: true });
        memory.focus = false;
      }
    }
    const moved = sizeOf(0, anchor()) - memory.top;
    if (moved && element.scrollTop) element.scrollTop += moved;

    const { scrollTop } = element;
    let index = 0;
    for (memory.top = 0; index < entries.length - 1 && memory.top + sizeOf(index) <= scrollTop; index++) {
      memory.top += sizeOf(index);
    }
    Object.assign(memory, { key: entries[index]?.key, index });
    if (index !== first || height !== view.height || sizeOf(0, end) !== guessed) setView({ height });
  }

  const latest = useLatest(settle);
  useBeforePaint(() => {
    if (view.height) settle();
  });
  useEffect(() => {
    const element = scroller.current as HTMLElement;
    const onChange = (): void => latest.current();
    const observer = new ResizeObserver(onChange);
    observer.observe(element);
    observer.observe(element.firstElementChild as Element);
    element.addEventListener('scroll', onChange);
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', onChange);
    };
  }, [scroller, latest]);

  return {
    start,
    end,
    first,
    sizeOf,
    reveal(index, margin) {
      Object.assign(memory, { key: entries[index]?.key, index, top: sizeOf(0, index), focus: true });
      scroller.current?.scrollTo({ top: memory.top - margin, behavior: 'instant' });
      setView({ ...view });
    },
  };
}
