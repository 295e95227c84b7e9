import { enter } from './stopwatch.ts';

/** The least that any diff could take in React: plain lines that are already at hand, or none. */
enter({
  view: (lines: string[]) => (
    <pre>
      {lines.map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line is its position
        <div key={index}>{line}</div>
      ))}
    </pre>
  ),
  hasChangedRow: () => !!document.querySelector('pre'),
  isColoured: () => false,
  scroller: () => null,
});
