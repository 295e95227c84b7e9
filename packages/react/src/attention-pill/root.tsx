'use client';
import { forwardRef, type RefObject, useEffect, useRef, useState } from 'react';
import { createPartContext, type Part, type PartProps, useComposedRef } from '../primitives/parts.ts';
import { useBeforePaint } from '../primitives/use-before-paint.ts';
import { usePendingApprovals, useSessionEvent } from '../provider/hooks.ts';
import { closeLayers, focusCard, outOfSight } from './cards.ts';
import { type Follower, follow } from './follow.ts';

/** Nothing tells a page that an element has been covered, so it looks this often, in milliseconds. */
const lookEvery = 200;

export interface AttentionOptions {
  /** What scrolls the conversation. Defaults to the nearest scrolling ancestor, or else the page. */
  scroller?: RefObject<HTMLElement | null> | HTMLElement | null;
  /** With false, the host's list keeps itself at the bottom. */
  following?: boolean;
  /** With no provider: the ids of the calls that wait, oldest first. */
  pending?: readonly string[];
  /** With no provider: how many messages have finished, in all. */
  finished?: number;
  /** Called on a click, to close a host's own layer or scroll a virtualised list. No id means the bottom. */
  onShow?(callId: string | undefined): void;
}

export interface Attention {
  /** Messages that finished since the reader left the bottom. */
  unread: number;
  pending: readonly string[];
  /** Those of the waiting calls whose card cannot be seen. */
  unseen: readonly string[];
  /** Uncovers the conversation, and goes to this call's card or else to the bottom. */
  show(callId?: string): void;
}

const context = /* @__PURE__ */ createPartContext<Attention>('AttentionPill.Root');

/** The state of the nearest `AttentionPill.Root`, for parts of a host's own. */
export function useAttention(): Attention {
  return context.use();
}

function scrollerAround(element: Element): Element {
  const parent = element.parentElement;
  if (!parent || parent === document.body) return document.documentElement;
  return /auto|scroll/.test(getComputedStyle(parent).overflowY) ? parent : scrollerAround(parent);
}

function place(root: HTMLElement, scroller: Element): void {
  const { left, right, bottom } = scroller.getBoundingClientRect();
  // For the page itself, and for a scroller that is not laid out, the pills keep to the window.
  const within = bottom > 0 && scroller !== document.documentElement;
  root.style.setProperty('--cs-pill-x', within ? `${(left + right) / 2}px` : '');
  root.style.setProperty('--cs-pill-y', within ? `${bottom}px` : '');
}

/** Follows the conversation, and watches the cards. As a popover, it opens itself. */
export const Root: Part<'div', AttentionOptions> = /* @__PURE__ */ forwardRef(function Root(
  {
    scroller,
    following,
    pending: given,
    finished: total,
    onShow,
    ...props
  }: PartProps<'div', AttentionOptions>,
  ref,
) {
  const [root, setRoot] = useState<HTMLDivElement | null>(null);
  const view = useRef<Follower & { element: Element }>(undefined);
  const [atEnd, setAtEnd] = useState(true);
  // A message can arrive between a scroll and the render that follows it.
  const atEndNow = useRef(true);
  const [unseen, setUnseen] = useState<string[]>([]);
  const approvals = usePendingApprovals();
  const pending = given ?? approvals.map(({ callId }) => callId);

  const [ended, setEnded] = useState<string[]>([]);
  useSessionEvent((event) => {
    if (event.type !== 'message' || atEndNow.current) return;
    const { id, role, streaming } = event.message;
    if (role !== 'user' && !streaming) setEnded((ids) => [...new Set(ids).add(id)]);
  });
  const finished = total ?? ended.length;
  const [read, setRead] = useState(finished);
  if (atEnd ? read !== finished : read > finished) setRead(finished);
  const unread = finished - read;

  useEffect(() => {
    if (!root) return;
    if (root.popover) root.togglePopover(true);
    const element = (scroller instanceof Element ? scroller : scroller?.current) ?? scrollerAround(root);
    const report = (isAtEnd: boolean): void => {
      atEndNow.current = isAtEnd;
      setAtEnd(isAtEnd);
      place(root, element);
    };
    view.current = { ...follow(element, report, following === false), element };
    return view.current.stop;
  }, [root, scroller, following]);

  // A new card takes focus only if it is in sight when its effects run, which is before any observer reports.
  useBeforePaint(() => view.current?.update());

  useEffect(() => {
    if (!root) return;
    function look(): void {
      if (!root || !view.current) return;
      const found = outOfSight(root, pending);
      if (String(found) !== String(unseen)) setUnseen(found);
      place(root, view.current.element);
    }
    look();
    const timer = setInterval(() => (pending.length > 0 || root.firstChild) && look(), lookEvery);
    return () => clearInterval(timer);
  });

  function show(callId?: string): void {
    if (!root) return;
    closeLayers(root);
    view.current?.resume();
    onShow?.(callId);
    if (callId) focusCard(root, callId);
  }

  return (
    <context.Provider value={{ unread, pending, unseen, show }}>
      <div data-cs-part="root" aria-live="polite" {...props} ref={useComposedRef(ref, setRoot)} />
    </context.Provider>
  );
});
