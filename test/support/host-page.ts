import type { Runtime } from '@countersign/runtime';
import { createServer } from '@countersign/runtime/server';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import type { BrowserContextOptions } from 'playwright';
import { onTestFinished } from 'vitest';
import { openTab } from './browser.ts';
import { type Bundle, filesOf } from './bundle.ts';

export interface HostPageOptions {
  /** The page's Content-Security-Policy. */
  csp?: string;
  /** Markup for the head, and for inside `#root`. */
  head?: string;
  html?: string;
}

/**
 * Serves a bundle beside a real runtime at `/countersign`, until the test ends. The page has a `#root`,
 * whose `data-token` is an approver's. Its styles, if it imports any, are at `/style.css`.
 *
 * @example
 * const host = await hostPage(runtime, await bundle(`import '@countersign/react/styles.css'; …`));
 * const { page, problems } = await host.open();
 */
export async function hostPage(runtime: Runtime, bundled: Bundle, options: HostPageOptions = {}) {
  const { csp, head = '<link rel="stylesheet" href="/style.css">', html = '' } = options;
  const server = createServer(runtime);
  const files = new Map([['/style.css', ''], ...filesOf(bundled)]);

  const app = new Hono()
    .get('/', (context) => {
      if (csp) context.header('content-security-policy', csp);
      return context.html(
        `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>${head}<body>` +
          `<div id="root" data-token="${server.tokens.approver}">${html}</div>` +
          '<script type="module" src="/main.js"></script>',
      );
    })
    .get('*', ({ req }) => {
      const headers = { 'content-type': getMimeType(req.path) ?? 'application/octet-stream' };
      return new Response(files.get(req.path) as BodyInit, {
        headers,
        status: files.has(req.path) ? 200 : 404,
      });
    });
  const { url } = await server.listen({ prefix: '/countersign', app });
  onTestFinished(() => server.close());
  return {
    open: (path = '/', context: BrowserContextOptions = {}) => openTab(new URL(path, url).href, context),
  };
}
