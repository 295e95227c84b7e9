import { enter } from './stopwatch.ts';

/** The least that any diff could take in React: a screenful of plain lines that are already at hand. */
enter({
  view: (text: string) => (
    <pre>
      {text.split('\n', 30).map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line is its position
        <div key={index}>{line}</div>
      ))}
    </pre>
  ),
  hasChangedRow: () => !!document.querySelector('pre'),
  isColoured: () => false,
  scroller: () => null,
});
