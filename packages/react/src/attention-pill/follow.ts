export interface Follower {
  /** Catches up with a change that the observers have not reported yet. */
  update(): void;
  /** Goes to the end, and follows from there. */
  resume(): void;
  stop(): void;
}

/** Pixels from the end that still count as the end. Zoom makes positions fractional. */
const slack = 4;

/**
 * Keeps a scroller at its end for as long as the reader leaves it there. `report` hears whether it is.
 * With `passive`, something else does the scrolling, and this only reports.
 */
export function follow(
  scroller: Element,
  report?: (following: boolean) => void,
  passive?: boolean,
): Follower {
  // A reversed column counts backwards from its end.
  const reversed = getComputedStyle(scroller).flexDirection === 'column-reverse';
  const toEnd = (): void => scroller.scrollTo({ top: scroller.scrollHeight, behavior: 'instant' });
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let following = false;
  let lastTop = 0;
  let lastHeight = 0;
  let frame = 0;

  function update(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    if ((reversed ? 0 : scrollHeight - clientHeight) - scrollTop < slack) following = true;
    // Content that shrinks also moves the position back, and that is not the reader's doing.
    else if (scrollTop < lastTop && scrollHeight >= lastHeight) following = false;
    else if (following && !passive) toEnd();
    lastTop = scroller.scrollTop;
    lastHeight = scrollHeight;
    report?.(following);
  }

  const sizes = new ResizeObserver(update);
  function watch(): void {
    frame = 0;
    for (const element of [scroller, ...scroller.children]) sizes.observe(element);
    update();
  }
  const changes = new MutationObserver(() => {
    frame ||= requestAnimationFrame(watch);
  });
  changes.observe(scroller, { childList: true, characterData: true, subtree: true });
  // The page's own scrolling is heard only on the window, and a scroller in a shadow root only on itself.
  for (const target of [window, scroller]) target.addEventListener('scroll', update, options);
  scroller.addEventListener(
    'click',
    ({ target }) => {
      // Someone who opens a thing means to read it from its top.
      if ((target as Element).closest('[aria-expanded=false], summary')) following = false;
    },
    options,
  );
  watch();

  return {
    update,
    resume() {
      toEnd();
      update();
    },
    stop() {
      listening.abort();
      sizes.disconnect();
      changes.disconnect();
      cancelAnimationFrame(frame);
    },
  };
}
