import type { KeyboardEvent } from 'react';
import { focusedElement, takesText } from '../primitives/focus.ts';
import type { CardState } from './card-state.ts';

/** Pixels of a card's height that must show for it to count as in sight. */
const enough = 32;
const probeGap = 8;

/** Asks the browser what is on top down the card's middle, which accounts for scrolling, clipping and layers alike. */
export function isInSight(card: HTMLElement): boolean {
  const { top, bottom, left, right, height } = card.getBoundingClientRect();
  const root = card.getRootNode() as Document | ShadowRoot;
  const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
  let seen = 0;
  for (let y = Math.max(top, 0) + 1; y < Math.min(bottom, innerHeight); y += probeGap) {
    if (card.contains(root.elementFromPoint(x, y))) seen += probeGap;
    if (seen >= Math.min(enough, height / 2)) return !document.hidden;
  }
  return false;
}

/** Whether a new card may take focus: never from a field, and only in a dialog of its own from another question or dialog. */
export function mayTakeFocus(card: HTMLElement): boolean {
  const focused = focusedElement();
  const holder = focused?.closest('[data-cs-approval], dialog, [role$=dialog], [role=menu]');
  const free = !holder || holder.contains(card) || !!card.closest('[data-cs-layer]');
  return free && !takesText(focused) && isInSight(card);
}

const arrows: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/** Keys work on the buttons that are drawn, so they follow a host's own order and do nothing that a click could not. */
export function handleKey(event: KeyboardEvent<HTMLElement>, state: CardState): void {
  const card = event.currentTarget;
  const target = event.nativeEvent.composedPath()[0] as HTMLElement;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // React also bubbles the events of a portal, such as the full-screen diff.
  if (!card.contains(event.target as Node) || event.nativeEvent.isComposing) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // A dialog has always prevented Esc by the time that it gets here.
  if (key !== 'Escape' && (event.defaultPrevented || takesText(target))) return;

  const buttons = [...card.querySelectorAll<HTMLButtonElement>('[data-cs-choice]')];
  const marked = (selector: string): HTMLButtonElement | undefined =>
    buttons.find((one) => one.matches(selector));
  const onButton = buttons.find((button) => button === target);
  const chosen = onButton ?? marked('[data-primary]');
  const steering = onButton || target === card;
  const keyed = buttons.find((button) => button.dataset.key === key);
  const inSight = isInSight(card);

  function act(action: () => void): void {
    event.preventDefault();
    event.stopPropagation();
    if (inSight && !event.repeat) action();
  }

  function deny(): void {
    const no = state.offers.find(({ decision, remember, menu }) => decision === 'deny' && !remember && !menu);
    // Focus follows, so that Enter after a no that failed is not a yes.
    buttons.find((button) => button.dataset.csChoice === no?.id)?.focus({ preventScroll: true });
    state.choose(no ?? { id: 'deny', label: '', decision: 'deny' });
  }

  if (key === 'Escape' || (key === 'n' && state.step)) {
    if (state.step) act(() => state.setStep(undefined));
    else if (state.flow.escape && !takesText(target)) act(state.flow.escape === 'deny' ? deny : state.cancel);
  } else if (keyed) {
    act(() => {
      // A key that is ignored must not move focus either, or the next Enter would be its answer.
      if (!state.ready) return;
      keyed.focus({ preventScroll: true });
      keyed.click();
    });
  } else if (key === 'n') act(deny);
  else if (key === 'y' || (key === 'Enter' && steering) || (key === ' ' && onButton))
    act(() => chosen?.click());
  else if (/^[1-9]$/.test(key)) act(() => buttons[Number(key) - 1]?.focus());
  else if (arrows[key] && steering && inSight) {
    const mirrored = /Left|Right/.test(key) && card.matches(':dir(rtl)');
    const usable = buttons.filter((button) => !button.disabled);
    const next = usable.indexOf(chosen as HTMLButtonElement) + arrows[key] * (mirrored ? -1 : 1);
    act(() => usable.at(next % usable.length)?.focus());
  } else if (!inSight && (key === 'Enter' || key === ' ') && target !== card) event.preventDefault();
}
