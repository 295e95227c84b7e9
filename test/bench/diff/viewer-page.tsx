import DiffViewer from 'react-diff-viewer-continued';
import type { Texts } from './inputs.ts';
import { enter } from './stopwatch.ts';

enter({
  // It takes only texts, so its diff cannot be computed ahead.
  view: ({ before, after }: Texts) => (
    <DiffViewer
      oldValue={before}
      newValue={after}
      splitView={false}
      infiniteLoading={{ pageSize: 40, containerHeight: '600px' }}
    />
  ),
  hasChangedRow: () => !!document.querySelector('[class*=diff-added], [class*=diff-removed]'),
  isColoured: () => false,
  scroller: () => null,
});
