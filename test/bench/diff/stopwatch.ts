import { createElement, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';

export interface Contender<Input> {
  /** Whatever a host could do ahead of time. It is not timed. */
  load?(): Promise<unknown>;
  /** The next input, for one that gets it from a server. */
  receive?(): Promise<Input>;
  view(input: Input): ReactNode;
  hasChangedRow(): boolean;
  isColoured(): boolean;
  scroller(): Element | null;
}

export interface Trial {
  /** Milliseconds to wait for rows. */
  patience: number;
  /** Wait for colours too. */
  colours: boolean;
  /** Scroll afterwards, in steps and in one leap. */
  scroll: boolean;
}

/** In milliseconds. What did not happen within the patience given counts as that patience. */
export interface Timing {
  firstRow: number;
  coloured: number;
  longestTask: number;
}

/** An input that came from the server, and the time of day at which it did. */
export interface Arrival {
  input: unknown;
  at: number;
}

const nextTask = (): Promise<void> =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve();
    port2.postMessage(null);
  });

/** Whether these hold in the next frame. It resolves once that frame has been painted. */
async function inNextFrame(...conditions: (() => boolean)[]): Promise<boolean[]> {
  await new Promise(requestAnimationFrame);
  const held = conditions.map((condition) => condition());
  await nextTask();
  return held;
}

/** Runs in the page, and gives it the functions that the benchmark calls. */
export function enter<Input>(contender: Contender<Input>): void {
  const root = createRoot(document.body.appendChild(document.createElement('div')));

  async function time(input: Input, { patience, colours, scroll }: Trial): Promise<Timing> {
    // Chromium reports only tasks of 50 ms or more. The gap between two timers is an upper bound for any.
    let longestTask = 0;
    let lastBeat = performance.now();
    const heart = setInterval(() => {
      longestTask = Math.max(longestTask, performance.now() - lastBeat);
      lastBeat = performance.now();
    });

    const start = performance.now();
    root.render(contender.view(input));
    let firstRow: number | undefined;
    let coloured: number | undefined;
    while ((!firstRow || (colours && !coloured)) && performance.now() - start < patience) {
      const [hasRow, hasColours] = await inNextFrame(contender.hasChangedRow, contender.isColoured);
      if (hasRow) firstRow ??= performance.now() - start;
      if (hasRow && hasColours) coloured ??= performance.now() - start;
    }
    for (let frame = 0; scroll && frame < 20; frame++) {
      contender.scroller()?.scrollBy(0, frame === 10 ? 8000 : 200);
      await inNextFrame();
    }
    await new Promise((resolve) => setTimeout(resolve, 5));
    clearInterval(heart);
    return { firstRow: firstRow ?? patience, coloured: coloured ?? patience, longestTask };
  }

  async function measure(input: Input, trial: Trial): Promise<Timing> {
    // From an idle page. Straight after a frame, even an empty element would wait 16 ms for the next.
    await new Promise((resolve) => setTimeout(resolve, 50));
    return time(input, trial);
  }

  async function measureNext(trial: Trial): Promise<Timing & Arrival> {
    const input = (await contender.receive?.()) as Input;
    return { input, at: Date.now(), ...(await time(input, trial)) };
  }

  // A diff appears in an app that is already running.
  root.render(createElement('p', null, 'Waiting for a change'));
  Promise.resolve(contender.load?.()).then(() => Object.assign(window, { measure, measureNext }));
}
