import type { Highlighter } from './grammar.ts';

/** Stands in for a highlighter until a file first needs it, so that plain rows never wait for shiki. */
export function lazyHighlighter(load: () => Promise<Highlighter>): Highlighter {
  let loading: Promise<Highlighter> | undefined;
  let loaded: Highlighter | undefined;
  return {
    grammarFor(path) {
      if (loaded) return loaded.grammarFor(path);
      loading ??= load();
      return loading.then(
        (highlighter) => {
          loaded = highlighter;
          return highlighter.grammarFor(path);
        },
        () => {
          // The rows stay plain, and the next file tries again.
          loading = undefined;
          return undefined;
        },
      );
    },
  };
}
