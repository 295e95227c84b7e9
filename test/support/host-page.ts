import type { Runtime } from '@countersign/runtime';
import { createServer, type ServerOptions } from '@countersign/runtime/server';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { type Browser, type BrowserContextOptions, chromium } from 'playwright';
import { afterAll, onTestFinished } from 'vitest';
import type { Bundle } from './bundle.ts';
import { chromiumLaunchOptions } from './chromium.ts';

export { bundle } from './bundle.ts';

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

export interface HostPageOptions {
  /** The page's Content-Security-Policy. */
  csp?: string;
  /** Markup for the head, and for inside `#root`. */
  head?: string;
  html?: string;
  /** More files to serve, by path. */
  files?: Record<string, string>;
  server?: ServerOptions;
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
  const server = createServer(runtime, options.server);
  const files = new Map<string, string | Uint8Array>([
    ['/style.css', ''],
    ['/favicon.ico', ''],
    ...bundled.map((file) => [`/${file.fileName}`, file.type === 'chunk' ? file.code : file.source] as const),
    ...Object.entries(options.files ?? {}),
  ]);

  const app = new Hono()
    .get('/', (context) => {
      if (csp) context.header('content-security-policy', csp);
      return context.html(
        `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>${head}<body>` +
          `<div id="root" data-token="${server.tokens?.approver ?? ''}">${html}</div>` +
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
  const { url, port } = await server.listen({ prefix: '/countersign', app });
  onTestFinished(() => server.close());

  /** A new tab. `problems` gathers its uncaught errors, CSP violations, and console errors and warnings. */
  async function open(path = '/', context: BrowserContextOptions = {}) {
    browser ??= chromium.launch(chromiumLaunchOptions());
    const page = await (await browser).newPage(context);
    onTestFinished(() => page.close());
    const problems: string[] = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on(
      'console',
      (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()),
    );
    await page.goto(new URL(path, url).href);
    return { page, problems };
  }
  return { server, url, port, open };
}
