import { expect, test } from 'vitest';
import { render } from 'vitest-browser-react';
import '../styles.css';
import { VisibleText } from './visible-text.tsx';

test('a run of spaces is drawn at its length', async () => {
  const { container } = await render(
    <p className="cs">
      <VisibleText text='rm "a  b"' />
    </p>,
  );
  // biome-ignore lint/performance/useDomNodeTextContent: the text as it is drawn is the point
  expect(container.innerText).toBe('rm "a  b"');
});
