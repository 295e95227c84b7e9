import { type FileDiffMetadata, type HighlighterTypes, preloadHighlighter } from '@pierre/diffs';
import { FileDiff, Virtualizer, WorkerPoolContext } from '@pierre/diffs/react';
import { getOrCreateWorkerPoolSingleton } from '@pierre/diffs/worker';

import DiffWorker from '@pierre/diffs/worker/worker.js?worker';

import { enter } from './stopwatch.ts';

const query = new URLSearchParams(location.search);
const preferredHighlighter = query.get('highlighter') as HighlighterTypes;
const theme = 'pierre-light';
const langs = ['javascript'];

const pool = query.has('worker')
  ? getOrCreateWorkerPoolSingleton({
      poolOptions: { workerFactory: () => new DiffWorker(), poolSize: 1 },
      highlighterOptions: { theme, langs, preferredHighlighter },
    })
  : undefined;

const find = (selector: string) =>
  document.querySelector('diffs-container')?.shadowRoot?.querySelector(selector);

enter({
  load: () => pool?.initialize() ?? preloadHighlighter({ themes: [theme], langs, preferredHighlighter }),
  view: (fileDiff: FileDiffMetadata) => (
    <WorkerPoolContext.Provider value={pool}>
      <Virtualizer
        className="scroller"
        style={{ height: 600, overflow: 'auto' }}
        config={{ overscrollSize: 160 }}
      >
        <FileDiff
          fileDiff={fileDiff}
          options={{ theme, preferredHighlighter, diffStyle: 'unified', overflow: 'wrap' }}
        />
      </Virtualizer>
    </WorkerPoolContext.Provider>
  ),
  hasChangedRow: () => !!find('[data-line][data-line-type^=change]'),
  isColoured() {
    const spans = find('pre')?.querySelectorAll<HTMLElement>('[data-line] span[style]') ?? [];
    return new Set(Array.from(spans, (span) => span.style.cssText)).size > 2;
  },
  scroller: () => document.querySelector('.scroller'),
});
