import type { RequestListener } from 'node:http';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { certificate } from '../../../../../test/support/certificate.ts';
import { fixture } from '../../../../../test/support/fixture.ts';
import { httpsSite } from '../../../../../test/support/https-site.ts';

/** Every name leads to loopback, so nothing can leave the machine whatever the guard does. */
async function browsing({ web = {}, allowed = ['docs.test'] } = {}) {
  const resolve = vi.fn(async (_host: string) => ['127.0.0.1']);
  const made = await fixture({
    rules: allowed.map((host) => ({ action: 'allow' as const, host })),
    web: { resolve, ca: certificate, internalHosts: ['docs.test', 'other.test'], ...web },
  });
  return {
    ...made,
    resolve,
    fetch: (url: string, more = {}) => made.session.call('web_fetch', { url, ...more }),
  };
}

const page =
  (body: string | Uint8Array, headers = {}): RequestListener =>
  (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(body);

const redirect =
  (location: string): RequestListener =>
  (_request, response) =>
    response.writeHead(302, { location }).end();

test('asks with the site on the card, touches no network until the yes, and gives Markdown', async () => {
  const site = await httpsSite(page('<title>Guide</title><h1>Start</h1><p>Read <b>this</b>.'));
  const { fetch, question, answer, resolve } = await browsing({ allowed: [] });
  const result = fetch(site.url('/a'));
  expect(await question()).toMatchObject({
    summary: `Fetch ${site.url('/a')}`,
    effects: [{ kind: 'reach', host: 'docs.test' }],
    preview: { kind: 'site', url: site.url('/a'), host: 'docs.test' },
  });
  expect(resolve).not.toHaveBeenCalled();
  await answer();
  expect(await result).toMatchObject({
    status: 'done',
    text: `${site.url('/a')}\n\nGuide\n\n# Start\n\nRead **this**.`,
    data: { title: 'Guide', status: 200, truncated: false },
  });
});

test('looks a name up once, and connects to that answer', async () => {
  const site = await httpsSite(page('ok'));
  const { fetch, resolve } = await browsing();
  expect((await fetch(site.url())).status).toBe('done');
  expect(resolve.mock.calls).toEqual([['docs.test']]);
});

test('a loopback address is denied, even by a rule that allows the tool', async () => {
  const site = await httpsSite(page('secret'));
  const web = { resolve: async () => ['127.0.0.1'], ca: certificate };
  const { session } = await fixture({
    mode: 'full-access',
    rules: [{ action: 'allow', tool: 'web_fetch' }],
    web,
  });
  for (const host of ['127.0.0.1', '0x7f.1', 'localhost']) {
    expect((await session.call('web_fetch', { url: site.url('/', host) })).status).toBe('denied');
  }
  expect(site.seen.connections).toBe(0);
});

test('an allowed name that leads to a refused address is never connected to', async () => {
  const site = await httpsSite(page('secret'));
  const { fetch } = await browsing({ allowed: ['rebound.test'] });
  expect((await fetch(site.url('/', 'rebound.test'))).error?.code).toBe('private-address');
  expect(site.seen.connections).toBe(0);
});

test.each([
  ['127.0.0.1', 'denied'],
  ['rebound.test', 'failed'],
])('a redirect to a refused address (%s) is never connected to', async (host, status) => {
  const inner = await httpsSite(page('secret'));
  const site = await httpsSite(redirect(inner.url('/', host)));
  const { fetch } = await browsing({ allowed: ['docs.test', 'rebound.test'] });
  expect((await fetch(site.url())).status).toBe(status);
  expect([site.seen.connections, inner.seen.connections]).toEqual([1, 0]);
});

test('a redirect to another site asks about that site first', async () => {
  const other = await httpsSite(page('moved here'));
  const site = await httpsSite(redirect(other.url('/new', 'other.test')));
  const { fetch, question, answer } = await browsing();
  const result = fetch(site.url());
  expect((await question()).effects).toEqual([{ kind: 'reach', host: 'other.test' }]);
  expect(other.seen.connections).toBe(0);
  await answer();
  expect(await result).toMatchObject({ status: 'done', data: { url: other.url('/new', 'other.test') } });
});

test('a redirect within the approved site, or to an allowed one, needs no second yes', async () => {
  const other = await httpsSite(page('moved here'));
  const site = await httpsSite((request, response) =>
    redirect(request.url === '/' ? '/step' : other.url('/', 'other.test'))(request, response),
  );
  const { fetch, answer } = await browsing({ allowed: ['other.test'] });
  const result = fetch(site.url());
  await answer();
  expect((await result).text).toContain('moved here');
});

test('a deny rule holds at a redirect, also with a dot after the name', async () => {
  const other = await httpsSite(page('no'));
  const site = await httpsSite(redirect(other.url('/', 'OTHER.test.')));
  const { fetch, session } = await browsing();
  await session.grant([{ action: 'deny', host: 'other.test' }], 'session');
  expect((await fetch(site.url())).status).toBe('denied');
  expect(other.seen.connections).toBe(0);
});

test('bad URLs, redirects, statuses and certificates are clear errors', async () => {
  const { fetch } = await browsing({
    allowed: ['docs.test', 'unlisted.test'],
    web: { internalHosts: ['docs.test', 'unlisted.test'] },
  });
  const loop = await httpsSite(redirect('/again'));
  const plain = await httpsSite(redirect(loop.url().replace('https', 'http')));
  const busy = await httpsSite((_request, response) => response.writeHead(503).end());
  const errors = [
    ['docs.test/a', 'bad-url'],
    [loop.url('/', 'me:secret@docs.test'), 'bad-url'],
    ['ftp://docs.test/', 'not-https'],
    [plain.url(), 'not-https'],
    [loop.url(), 'too-many-redirects'],
    [busy.url(), 'http-error'],
    [busy.url('/', 'unlisted.test'), 'network'],
  ];
  for (const [url, code] of errors) expect((await fetch(url)).error?.code, url).toBe(code);
  expect(busy.seen.requests).toHaveLength(1);
});

test('the cap counts bytes after decompression, and ends an endless response', async () => {
  const { fetch } = await browsing({ web: { maxBytes: 1000 } });
  const big = Buffer.alloc(2_000_000, 'a');
  const endless: RequestListener = (_request, response) => response.write(big);
  for (const listener of [
    page(gzipSync(big), { 'content-encoding': 'gzip' }),
    page(brotliCompressSync(big), { 'content-encoding': 'br' }),
    endless,
  ]) {
    const { text, data } = await fetch((await httpsSite(listener)).url());
    expect(text).toMatch(/\na{1000}\n\n\[Only the first 1000 bytes/);
    expect(data).toMatchObject({ truncated: true });
  }
});

test('a response that breaks off is an error, not a short page', async () => {
  const site = await httpsSite((_request, response) => {
    response.writeHead(200, { 'content-length': 100 }).write('half', () => response.destroy());
  });
  expect((await (await browsing()).fetch(site.url())).error?.code).toBe('network');
});

test('a response that never ends is timed out, and its connection closed', async () => {
  let closed = false;
  const site = await httpsSite((_request, response) =>
    response.on('close', () => (closed = true)).write('a'),
  );
  const { fetch } = await browsing({ web: { timeoutMs: 500 } });
  expect((await fetch(site.url())).status).toBe('timed-out');
  await expect.poll(() => closed || site.seen.requests.length === 0).toBe(true);
});

test('a long page is read in parts that add up', async () => {
  const whole = 'é😀 line\n'.repeat(15_000);
  const site = await httpsSite(page(whole, { 'content-type': 'text/plain' }));
  const { fetch } = await browsing();
  let text = '';
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const result = await fetch(site.url(), { offset });
    text += result.text.split('\n\n[Cut')[0].slice(site.url().length + 2);
    offset = (result.data as { nextOffset?: number }).nextOffset;
  }
  expect(text).toBe(whole);
  expect(site.seen.requests).toHaveLength(3);
});

test.for([
  ['x-gzip', gzipSync('<p>Hi'), { 'content-encoding': 'x-gzip' }],
  ['a charset for an encoding', '<p>Hi', { 'content-encoding': 'UTF-8' }],
  ['large headers', '<p>Hi', { 'content-security-policy': 'x'.repeat(50_000) }],
])('reads what a browser reads: %s', async ([, body, headers]) => {
  const site = await httpsSite(page(body, headers));
  const { fetch } = await browsing();
  expect((await fetch(site.url())).text).toBe(`${site.url()}\n\nHi`);
});

test('says where a page forwards to', async () => {
  const site = await httpsSite(page(`<head><meta http-equiv="Refresh" content="0; URL='v2/'"></head>`));
  const { fetch } = await browsing();
  expect((await fetch(site.url('/docs/'))).text).toContain(`forwards to ${site.url('/docs/v2/')}]`);
});
