import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Frame, Page } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { panelPage } from './artifact-fixture.ts';

/** Loopback servers that note every connection, request and datagram. */
async function bystander() {
  const seen: string[] = [];
  const http = createServer((request, response) => response.end(String(seen.push(request.url ?? ''))));
  const udp = createSocket('udp4').on('message', () => seen.push('datagram'));
  http.on('connection', () => seen.push('connection'));
  await Promise.all([
    once(http.listen(0, '127.0.0.1'), 'listening'),
    once(udp.bind(0, '127.0.0.1'), 'listening'),
  ]);
  onTestFinished(() => {
    http.close().closeAllConnections();
    udp.close();
  });
  return {
    seen,
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    stun: `stun:127.0.0.1:${udp.address().port}`,
  };
}

const places = ['in the panel', 'opened directly'];

/** Shows a page and gives its frame. Playwright runs scripts there as if after a click, the most they could get. */
async function shown(place: string, content: string) {
  const made = await panelPage({}, { csp: false });
  const { page } = made;
  await made.create('html', 'page', `<h1>Ready</h1>${content}`);
  const url = (await page.locator('iframe').getAttribute('src')) as string;
  if (place === 'opened directly') await page.goto(url);
  async function frame(): Promise<Frame> {
    const inner = () => page.frames().find((one) => one.url() === 'about:srcdoc');
    await expect.poll(inner).toBeDefined();
    await inner()?.getByText('Ready').waitFor();
    return inner() as Frame;
  }
  return { ...made, frame };
}

/** A request that the same browser makes afterwards, so that anything sent before it has arrived. */
async function onlyControl(page: Page, { seen, url }: Awaited<ReturnType<typeof bystander>>) {
  expect(seen).toEqual([]);
  await (await page.context().newPage()).goto(`${url}/control`);
  expect(seen.filter((entry) => !['connection', '/favicon.ico'].includes(entry))).toEqual(['/control']);
}

test.each(places)('%s, an artifact reaches no server', async (place) => {
  const other = await bystander();
  const { url, stun } = other;
  const { page, frame } = await shown(
    place,
    `<link rel="preconnect" href="${url}"><link rel="prefetch" href="${url}/prefetch"><link rel="stylesheet" href="${url}/css">
     <img src="${url}/image"><script src="${url}/script"></script><iframe src="${url}/frame"></iframe>
     <object data="${url}/object"></object><p style="background: url(${url}/background)">Text</p>`,
  );
  const outcomes = await (await frame()).evaluate(
    async ({ url, stun }) => {
      const opened = (target) =>
        new Promise((resolve, reject) => Object.assign(target, { onopen: resolve, onerror: reject }));
      const attempts = {
        fetch: () => fetch(`${url}/fetch`, { mode: 'no-cors' }),
        socket: () => opened(new WebSocket(url.replace('http', 'ws'))),
        events: () => opened(new EventSource(`${url}/events`)),
        popUp: () => (window.open(`${url}/pop-up`) as Window).focus(),
        parent: () => (parent.location.href = `${url}/parent`),
        top: () => ((top as Window).location.href = `${url}/top`),
        webRtc: () => new RTCPeerConnection({ iceServers: [{ urls: stun }], iceCandidatePoolSize: 1 }),
      };
      navigator.sendBeacon(`${url}/beacon`);
      const results = await Promise.allSettled(Object.values(attempts).map(async (attempt) => attempt()));
      return Object.keys(attempts).filter((_, at) => results[at].status === 'fulfilled');
    },
    { url, stun },
  );
  expect(outcomes).toEqual([]);

  const address = page.url();
  for (const leave of [
    `location.href = '${url}/self'`,
    `document.body.innerHTML = '<form action="${url}/form" method="post"></form>'; document.forms[0].submit()`,
    `document.head.innerHTML = '<meta http-equiv="refresh" content="0; url=${url}/refresh">'`,
  ]) {
    await page.reload();
    const inner = await frame();
    const blocked = page.waitForEvent('console', (message) => /frame-src|form-action/.test(message.text()));
    await inner.evaluate(`setTimeout(() => { ${leave} })`);
    await Promise.any([blocked, page.waitForEvent('framenavigated', (one) => one === inner)]);
  }
  expect(page.url()).toBe(address);
  expect(page.context().pages()).toHaveLength(1);
  await onlyControl(page, other);
});

test.each(places)(
  "%s, an artifact gets none of the host's secrets and cannot answer, even with a token",
  async (place) => {
    const { frame, session, question, host } = await shown(place, '');
    void session.call('write_file', { path: 'a.txt', content: 'a' });
    const { id, digest } = await question();
    const found = await (await frame()).evaluate(
      async ({ url, token, body }) => {
        const attempts = [
          () => (top as Window).document.body.innerHTML,
          () => (top as Window).localStorage.getItem('token'),
          () => parent.location.href,
          () => document.cookie,
          () => localStorage.getItem('token'),
          () => indexedDB.open('host'),
          () => document.referrer,
          () =>
            fetch(`${url}/sessions/main/approvals.answer`, {
              method: 'POST',
              headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
              body,
            }),
        ];
        const results = await Promise.all(attempts.map((attempt) => Promise.try(attempt).catch(() => null)));
        return [origin, ...results.filter(Boolean).map(String)];
      },
      {
        url: host.url,
        token: host.token,
        body: JSON.stringify({ approvalId: id, answer: { digest, decision: 'allow' } }),
      },
    );
    expect(found).toEqual(['null']);
    expect(await session.pending()).toHaveLength(1);
  },
);
