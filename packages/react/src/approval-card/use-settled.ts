'use client';
import { useEffect, useState } from 'react';

/** The usual longest gap between the two clicks of a double click, in milliseconds. */
const settleTime = 500;

const cards = /* @__PURE__ */ new Set<() => void>();

/** One card's answer can move every other card of the page under the pointer. */
export function unsettleCards(): void {
  for (const unsettle of cards) unsettle();
}

/** False for a moment after a card appears, after `content` changes, and after any card is answered. */
export function useSettled(content: string): boolean {
  const [moves, setMoves] = useState(0);
  const [settledOn, setSettledOn] = useState<string>();
  const present = `${moves} ${content}`;

  useEffect(() => {
    const unsettle = (): void => setMoves((count) => count + 1);
    cards.add(unsettle);
    return () => void cards.delete(unsettle);
  }, []);

  useEffect(() => {
    const timer = setTimeout(() => setSettledOn(present), settleTime);
    return () => {
      clearTimeout(timer);
      setSettledOn(undefined);
    };
  }, [present]);

  return settledOn === present;
}
