import { parseHTML } from 'linkedom';
import { CountersignError } from '../../countersign-error.ts';
import type { SearchResult } from './options.ts';

/** Reads DuckDuckGo's results page. A page that neither has results nor says that there are none is a block. */
export function duckDuckGoResults(html: string): SearchResult[] {
  const { document } = parseHTML(html);
  const words = (element: { textContent: string | null } | null): string =>
    element?.textContent?.replace(/\s+/g, ' ').trim() ?? '';

  const results = [...document.querySelectorAll('.result:not(.result--ad)')].flatMap((result) => {
    const link = result.querySelector('a.result__a');
    const url = destination(link?.getAttribute('href'));
    return url ? [{ title: words(link), url, snippet: words(result.querySelector('.result__snippet')) }] : [];
  });
  if (results.length > 0 || document.querySelector('.no-results, .result--no-result')) return results;
  throw new CountersignError(
    'search-blocked',
    'DuckDuckGo sent a block page instead of results. Try again later, or fetch a page that you know.',
    { retryable: true },
  );
}

/** A result links to a redirect that carries the real URL. */
function destination(href: string | null | undefined): string | undefined {
  const link = href ? URL.parse(href, 'https://duckduckgo.com') : null;
  const target = link?.hostname === 'duckduckgo.com' ? URL.parse(link.searchParams.get('uddg') ?? '') : link;
  return target && /^https?:$/.test(target.protocol) ? target.href : undefined;
}
