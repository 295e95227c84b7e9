import type { SubprocessPool } from '../../subprocess/pool.ts';
import { httpsGet, readBody } from './https-get.ts';
import type { SearchEngine, SearchResult, WebSettings } from './options.ts';

export function duckDuckGo(
  settings: WebSettings,
  parser: SubprocessPool<string, SearchResult[]>,
  endpoint = 'https://html.duckduckgo.com/html/',
): SearchEngine {
  return async (query, { signal }) => {
    const url = new URL(endpoint);
    url.searchParams.set('q', query);
    // The status says little: a block page comes with 200, 202 or 403.
    const { bytes } = await readBody(await httpsGet(url, settings, signal), settings.maxBytes);
    return parser.run(new TextDecoder().decode(bytes), signal);
  };
}
