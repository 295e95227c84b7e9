'use client';
import { useNonce } from '../provider/provider.tsx';
import { canAddStyles } from './style-policy.ts';

/** In fewer pixels than this, each column would hold a word or two. */
const leastWidth = 400;

const answers = new Map<string | undefined, Promise<boolean>>();

/** A component's own nonce, or else the provider's. */
export function useStyleNonce(own: string | undefined): string | undefined {
  const provided = useNonce();
  return own ?? provided;
}

/** Whether the side-by-side view would work at this place in the page, and at this width. */
export async function canSplit(element: Element, width: number, nonce: string | undefined): Promise<boolean> {
  // Its styles are added to the document, and do not reach into a shadow root.
  if (width < leastWidth || element.getRootNode() !== document) return false;
  const answer = answers.get(nonce) ?? canAddStyles(nonce);
  answers.set(nonce, answer);
  return answer;
}
