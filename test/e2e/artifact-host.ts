import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Runtime } from '@countersign/runtime';
import { createServer } from '@countersign/runtime/server';
import { getMimeType } from 'hono/utils/mime';
import type { FrameLocator, Page } from 'playwright';
import { type Bundle, filesOf } from '../support/bundle.ts';

/** A host with the panel. It keeps its token in the DOM, a cookie and storage, where an artifact might look. */
export const hostSource = `
  import { ArtifactPanel, CountersignProvider } from '@countersign/react';
  import '@countersign/react/styles.css';
  import { StrictMode } from 'react';
  import { createRoot } from 'react-dom/client';

  const root = document.getElementById('root');
  const { url, token } = root.dataset;
  localStorage.setItem('token', token);
  document.cookie = 'token=' + token;
  window.sent = [];
  root.style.height = '96vh';
  createRoot(root).render(
    <StrictMode>
      <CountersignProvider url={url} token={token} sessionId="main">
        <ArtifactPanel onSendError={(text) => window.sent.push(text)} />
      </CountersignProvider>
    </StrictMode>,
  );`;

/** Serves the host on another site than the runtime. Unless told otherwise, its CSP allows only those two. */
export async function startArtifactHost(runtime: Runtime, bundled: Bundle, { csp = true } = {}) {
  const files = filesOf(bundled);
  const host = createHttpServer(({ url: path = '' }, response) => {
    if (path !== '/')
      return response.setHeader('content-type', getMimeType(path) ?? 'text/plain').end(files.get(path));
    if (csp)
      response.setHeader('content-security-policy', `default-src 'self' ${url} ${url.replace('http', 'ws')}`);
    return response
      .setHeader('content-type', 'text/html')
      .end(
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title><link rel="stylesheet" href="/style.css">' +
          `<div id="root" data-url="${url}" data-token="${server.tokens.approver}"></div>` +
          '<script type="module" src="/main.js"></script>',
      );
  });
  await once(host.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://localhost:${(host.address() as AddressInfo).port}`;
  const server = createServer(runtime, { origins: [origin] });
  const { url } = await server.listen();
  return {
    origin,
    url,
    token: server.tokens.approver,
    async close() {
      host.close().closeAllConnections();
      await server.close();
    },
  };
}

export function artifactIn(page: Page): FrameLocator {
  return page.frameLocator('iframe').frameLocator('iframe');
}
