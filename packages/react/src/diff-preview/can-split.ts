'use client';
import { useNonce } from '../provider/provider.tsx';

/** In fewer pixels than this, each column would hold a word or two. */
const leastWidth = 400;

const tried = new Map<string | undefined, boolean>();

/** A component's own nonce, or else the provider's. */
export function useStyleNonce(own: string | undefined): string | undefined {
  const provided = useNonce();
  return own ?? provided;
}

/**
 * Whether a style element added to the document would reach this element. A page cannot read its own
 * policy, so this tries once, and a policy that refuses will report that one attempt.
 */
function canInjectStyles(element: Element, nonce: string | undefined): boolean {
  if (element.getRootNode() !== document) return false;
  if (!tried.has(nonce)) {
    const style = document.createElement('style');
    if (nonce) style.nonce = nonce;
    document.head.append(style);
    tried.set(nonce, style.sheet !== null);
    style.remove();
  }
  return tried.get(nonce) === true;
}

/** Whether the side-by-side view would work at this place in the page, and at this width. */
export function canSplit(element: Element, width: number, nonce: string | undefined): boolean {
  return width >= leastWidth && canInjectStyles(element, nonce);
}
