import { isInSight } from '../approval-card/keyboard.ts';

/** Frames to wait for a layer to close, or for a virtualised list to draw a card. */
const patience = 90;

/** Within a shadow root, the cards and layers are there too. */
function findAll(near: Element, selector: string): HTMLElement[] {
  return [...(near.getRootNode() as ParentNode).querySelectorAll<HTMLElement>(selector)];
}

const cardsNear = (near: Element): HTMLElement[] => findAll(near, '[data-cs-approval]');

/** The waiting calls whose card is scrolled away, covered or not drawn. */
export function outOfSight(near: Element, pending: readonly string[]): string[] {
  const cards = cardsNear(near);
  const seen = cards.filter(isInSight);
  // An approval dialog brings each question in its turn.
  if (seen.some((card) => card.closest('.cs-approval-dialog'))) return [];
  const has = (some: HTMLElement[], id: string): boolean => some.some((card) => card.dataset.callId === id);
  // So does a card that shows a queue, which leaves the rest with no card.
  return pending.filter((id) => (has(cards, id) ? !has(seen, id) : seen.length === 0));
}

export function closeLayers(near: Element): void {
  for (const layer of findAll(near, '[data-cs-layer]')) {
    if (!layer.querySelector('[data-cs-approval]')) layer.dispatchEvent(new Event('cs-close'));
  }
}

export function focusCard(near: Element, callId: string, framesLeft: number = patience): void {
  requestAnimationFrame(() => {
    const card = cardsNear(near).find(({ dataset }) => dataset.callId === callId);
    card?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    if (card && isInSight(card)) card.focus({ preventScroll: true });
    // A closing dialog may still hold the focus, or hand it back to its opener.
    if (framesLeft > 0 && !card?.matches(':focus-within')) focusCard(near, callId, framesLeft - 1);
  });
}
