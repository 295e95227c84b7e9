import { expect, onTestFinished, test } from 'vitest';
import { certificate } from '../../../../../test/support/certificate.ts';
import { fixture } from '../../../../../test/support/fixture.ts';
import { httpsSite } from '../../../../../test/support/https-site.ts';
import { SubprocessPool } from '../../subprocess/pool.ts';
import { duckDuckGo } from './duckduckgo.ts';
import { type SearchResult, webOptionsSchema } from './options.ts';

const resultsPage = `<html><body>
  <div class="result result--ad"><a class="result__a" href="https://ads.test/">Buy</a></div>
  <div class="result web-result">
    <h2><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fdocs.test%2Fa%3Fb%3D%2525&amp;rut=1">Q &amp; <b>A</b></a></h2>
    <a class="result__snippet">All   about\n <b>it</b></a>
  </div>
  <div class="result"><a class="result__a" href="https://other.test/">Direct</a></div></body></html>`;

async function searchOn(status: number, html: string, query = 'words') {
  const site = await httpsSite((_request, response) => response.writeHead(status).end(html));
  const { web } = webOptionsSchema.parse({
    web: { resolve: async () => ['127.0.0.1'], ca: certificate, internalHosts: ['docs.test'] },
  });
  const parser = new SubprocessPool<string, SearchResult[]>(import.meta.filename, 'search-process');
  onTestFinished(() => parser.close());
  const { session } = await fixture({ web: { search: duckDuckGo(web, parser, site.url('/html/')) } });
  return { ...(await session.call('web_search', { query })), requests: site.seen.requests };
}

test('gives results with their real URLs and without advertisements, and does not ask', async () => {
  const { data, text, requests } = await searchOn(200, resultsPage, 'a&b=c #d');
  expect(requests).toEqual(['/html/?q=a%26b%3Dc+%23d']);
  expect(data).toEqual({
    results: [
      { title: 'Q & A', url: 'https://docs.test/a?b=%25', snippet: 'All about it' },
      { title: 'Direct', url: 'https://other.test/', snippet: '' },
    ],
  });
  expect(text).toContain('1. Q & A\nhttps://docs.test/a?b=%25\nAll about it');
});

test.each([
  [202, '<html><body><div class="anomaly-modal">Select all squares</div></body></html>'],
  [403, ''],
])('a block page (%i) is an error', async (status, html) => {
  expect((await searchOn(status, html)).error).toMatchObject({ code: 'search-blocked', retryable: true });
});

test('a page that says that nothing was found is no error', async () => {
  const html =
    '<html><body><div class="result"><div class="no-results">No results.</div></div></body></html>';
  expect(await searchOn(200, html)).toMatchObject({ status: 'done', data: { results: [] } });
});

test("a host's engine that answers nonsense is an error", async () => {
  const { session } = await fixture({ web: { search: async () => [{ link: 1 }] as never } });
  expect((await session.call('web_search', { query: 'words' })).error?.code).toBe('search-failed');
});
