'use client';
import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { useLatest } from '../../primitives/use-latest.ts';
import { useStrings } from '../../strings/strings.tsx';
import { useApprovalCard } from '../card-state.ts';
import { approvalCardStrings } from '../card-strings.ts';
import { OfferLabel, OfferRules } from '../choice-parts.tsx';
import { isNarrowable } from '../choices.tsx';
import type { Offer } from '../offer.ts';

const gap = 4;
const margin = 8;

/** Under the split button where it fits, else on the roomier side, and always inside the window. */
function place(menu: HTMLElement, anchor: DOMRect): void {
  const { clientWidth } = document.documentElement;
  const below = innerHeight - anchor.bottom - gap - margin;
  const above = anchor.top - gap - margin;
  const under = menu.scrollHeight <= below || below >= above;
  menu.style.maxHeight = `${under ? below : above}px`;
  const { offsetWidth, offsetHeight } = menu;
  const left = anchor.left + anchor.right < clientWidth ? anchor.left : anchor.right - offsetWidth;
  menu.style.left = `${Math.max(margin, Math.min(left, clientWidth - offsetWidth - margin))}px`;
  menu.style.top = `${under ? anchor.bottom + gap : anchor.top - gap - offsetHeight}px`;
}

interface MenuProps {
  /** The choice whose menu this is. */
  head: Offer;
  items: Offer[];
  trigger: HTMLElement;
  onClose(): void;
}

/** A popover, so that no scroll container or dialog around the card can clip it. */
export function ChoiceMenu({ head, items, trigger, onClose }: MenuProps): ReactNode {
  const t = useStrings(approvalCardStrings);
  const { choose, can, ready, setStep } = useApprovalCard();
  const ref = useRef<HTMLDivElement>(null);
  const close = useLatest(onClose);
  const id = useId();

  useLayoutEffect(() => {
    const menu = ref.current;
    const anchor = trigger.parentElement;
    if (!menu || !anchor) return;
    menu.showPopover();
    let frame = 0;
    // The card can move without any event, as when text streams in above it.
    const follow = (): void => {
      const box = anchor.getBoundingClientRect();
      if (box.bottom < 0 || box.top > innerHeight) close.current();
      place(menu, box);
      frame = requestAnimationFrame(follow);
    };
    follow();
    menu.querySelector<HTMLElement>(':enabled')?.focus({ preventScroll: true });
    const outside = (event: Event): void => {
      if (!event.composedPath().some((node) => node === menu || node === trigger)) close.current();
    };
    document.addEventListener('pointerdown', outside);
    return () => {
      cancelAnimationFrame(frame);
      document.removeEventListener('pointerdown', outside);
    };
  }, [trigger, close]);

  function leave(): void {
    trigger.focus();
    onClose();
  }

  function steer(event: KeyboardEvent<HTMLElement>): void {
    const usable = [...event.currentTarget.querySelectorAll<HTMLElement>(':enabled')];
    const at = usable.indexOf(event.target as HTMLElement);
    const to = { ArrowDown: (at + 1) % usable.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    // While the menu is open, the card's own keys would answer with a choice that is not the one in focus.
    event.stopPropagation();
    if (event.key === 'Escape' || event.key === 'Tab') leave();
    if (to !== undefined) usable.at(to)?.focus();
    if (to !== undefined || event.repeat) event.preventDefault();
  }

  return (
    <div
      ref={ref}
      popover="manual"
      role="menu"
      className="cs-approval-menu"
      aria-label={t(`approvalCard.more.${head.decision}`)}
      onKeyDown={steer}
    >
      {items.map((offer, index) => (
        <div key={offer.id}>
          <button
            type="button"
            role="menuitem"
            aria-describedby={offer.remember && `${id}${index}`}
            aria-disabled={!ready || undefined}
            disabled={!can(offer)}
            onClick={(event) => {
              if (!ready || event.detail > 1) return;
              leave();
              choose(offer);
            }}
          >
            <OfferLabel offer={offer} />
          </button>
          {offer.remember && (
            <small id={`${id}${index}`} aria-hidden="true">
              <OfferRules offer={offer} />
            </small>
          )}
        </div>
      ))}
      {isNarrowable(head) && (
        <div data-apart="">
          <button
            type="button"
            role="menuitem"
            disabled={!can(head)}
            onClick={() => setStep({ kind: 'narrow', offer: head })}
          >
            {t('approvalCard.narrow')}…
          </button>
        </div>
      )}
    </div>
  );
}
