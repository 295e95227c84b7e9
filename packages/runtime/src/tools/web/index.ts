import { SubprocessPool } from '../../subprocess/pool.ts';
import type { Toolset } from '../toolset.ts';
import { duckDuckGo } from './duckduckgo.ts';
import type { SearchResult, WebOptions } from './options.ts';
import type { Page, PageText } from './page-text.ts';
import { webFetch } from './web-fetch.ts';
import { webSearch } from './web-search.ts';

export { webOptionsSchema } from './options.ts';

export function webTools({ web }: WebOptions): Toolset {
  const reader = new SubprocessPool<Page, PageText>(import.meta.filename, 'reader-process', 4);
  const parser = new SubprocessPool<string, SearchResult[]>(import.meta.filename, 'search-process', 1);
  return {
    tools: [webFetch(web, reader), webSearch(web.search ?? duckDuckGo(web, parser), web.timeoutMs)],
    async close() {
      await Promise.all([reader.close(), parser.close()]);
    },
  };
}
