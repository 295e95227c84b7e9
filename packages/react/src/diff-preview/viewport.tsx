'use client';
import {
  type CSSProperties,
  forwardRef,
  type KeyboardEvent,
  useEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { focusedElement } from '../primitives/focus.ts';
import { composeHandlers, type Part, type PartProps, useComposedRef } from '../primitives/parts.ts';
import { useBeforePaint } from '../primitives/use-before-paint.ts';
import { nameOf } from './file-title.tsx';
import { ItemView } from './item-views.tsx';
import { type Item, listItems, rowsOf } from './items.ts';
import { useDiff } from './root.tsx';
import type { RowStore } from './row-store.ts';
import { useWindow } from './use-window.ts';

/** Pixels drawn beyond each edge of what is in sight. */
const overscan = 160;
/** Pixels drawn before anything is measured: the stylesheet's height, or with `fill` what a first page holds. */
const defaultHeight = 420;
const firstPageHeight = 640;
/** Enough items to fill a tall window. */
const firstItems = 80;

/** True for the frame in which the first rows appear. It does only what can be seen, whatever the size of the diff. */
function useFirstPaint(store: RowStore): boolean {
  const [painted, setPainted] = useState<RowStore>();
  const arrived = store.shape() > 0;
  useEffect(() => {
    if (!arrived) return;
    const frame = requestAnimationFrame(() => setPainted(store));
    return () => cancelAnimationFrame(frame);
  }, [store, arrived]);
  return arrived && painted !== store;
}

/** The scrolling list of rows. Give it a bounded height and `overflow: auto`, or it draws them all. */
export const Viewport: Part<'section'> = /* @__PURE__ */ forwardRef(function Viewport(
  props: PartProps<'section'>,
  ref,
) {
  const diff = useDiff();
  const { files, store, loadRows, splitRows, hydrated, t } = diff;
  const scroller = useRef<HTMLElement>(null);
  const focused = useRef<Element>(undefined);
  const scrolled = useRef(store);
  const brief = useFirstPaint(store);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the store is mutable, and its shape says when it changed
  const items = useMemo(
    () => listItems(files, store.states, splitRows ? 40 : 10, brief ? firstItems : Infinity),
    [store, store.shape(), brief],
  );
  // Ahead of the first layout, so that the server works while the browser does.
  useBeforePaint(() => {
    if (loadRows && files.length > 0) store.need(0, []);
    // Other contents start at their top, or a reader could miss their first change.
    if (scrolled.current !== store) scroller.current?.scrollTo({ top: 0, behavior: 'instant' });
    scrolled.current = store;
  }, [store]);
  const expected = diff.fill ? firstPageHeight : defaultHeight;
  const { start, end, first, sizeOf, reveal } = useWindow(items, scroller, brief ? 0 : overscan, expected);

  // A file's header and its "more" button stick to the edges, so they are drawn with any part of it.
  const inWindow = items.slice(start, end);
  const top = items.findIndex(({ file }) => file === inWindow[0]?.file);
  const bottom = items.findLastIndex(({ file }) => file === inWindow.at(-1)?.file);
  const headerSize = items[top]?.kind === 'header' ? sizeOf(top, top + 1) : 0;
  let paddingTop = sizeOf(0, start);
  let paddingBottom = sizeOf(end, items.length);
  if (top < start && headerSize) {
    inWindow.unshift(items[top] as Item);
    paddingTop -= headerSize;
  }
  if (bottom >= end && items[bottom]?.kind === 'more') {
    inWindow.push(items[bottom]);
    paddingBottom -= sizeOf(bottom, bottom + 1);
  }
  const drawn = new Map<number, Item[]>();
  for (const item of inWindow) drawn.set(item.file, [...(drawn.get(item.file) ?? []), item]);

  useBeforePaint(() => {
    for (const [file, shown] of drawn) {
      if (loadRows && !store.states[file]?.collapsed) store.need(file, shown.flatMap(rowsOf));
    }
    // A control that scrolled out of the list, or was used up, must not take the keyboard with it.
    if (focused.current?.isConnected === false && focusedElement() === document.body) {
      scroller.current?.focus({ preventScroll: true });
    }
  });

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    // These scroll the rows, and must not also pick an answer on a card around them.
    if (/^(Arrow|Page|Home|End| )/.test(event.key)) event.stopPropagation();
    if (!/^[jk]$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = (event.target as HTMLElement).closest<HTMLElement>('[data-key]')?.dataset.key;
    const from = items.findIndex((item) => item.key === key);
    const isStop = (item: Item): boolean => item.kind === 'header' || item.heading !== undefined;
    const to =
      event.key === 'j'
        ? items.findIndex((item, index) => isStop(item) && index > (from < 0 ? first - 1 : from))
        : items.findLastIndex((item, index) => isStop(item) && index < (from < 0 ? first : from));
    if (to >= 0) reveal(to, items[to]?.kind === 'header' ? 0 : headerSize);
    event.preventDefault();
  }

  const lines = Math.max(10, ...store.states.map((state) => state.layout?.lines ?? 0));
  const style = {
    paddingTop,
    paddingBottom,
    overflowAnchor: 'none',
    '--cs-diff-digits': `${lines}`.length,
  } as CSSProperties;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a group, since many diffs on a page would be as many landmarks
    <section
      data-cs-part="diff-viewport"
      role="group"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      dir="ltr"
      aria-label={t('diffPreview.label', { name: nameOf(diff) })}
      aria-keyshortcuts="j k"
      {...props}
      ref={useComposedRef(ref, scroller)}
      onKeyDown={composeHandlers(props.onKeyDown, onKeyDown)}
      onFocus={composeHandlers(props.onFocus, (event) => {
        focused.current = event.target;
      })}
      onBlur={composeHandlers(props.onBlur, () => {
        focused.current = undefined;
      })}
    >
      <div style={hydrated ? style : undefined}>
        {Array.from(drawn, ([file, shown]) => (
          <div key={file} data-cs-part="diff-file" data-status={files[file]?.status}>
            {shown.map((item) => (
              <ItemView key={item.key} item={item} sized={hydrated} />
            ))}
          </div>
        ))}
      </div>
    </section>
  );
});
