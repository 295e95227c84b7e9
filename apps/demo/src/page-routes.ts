import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CountersignError } from '@countersign/runtime';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { NONCE, secureHeaders } from 'hono/secure-headers';

const root = join(import.meta.dirname, '../dist/page');

const contentSecurityPolicy = {
  defaultSrc: ["'self'"],
  // The side-by-side diff adds styles of its own.
  styleSrc: ["'self'", NONCE],
  imgSrc: ["'self'", 'data:'],
  objectSrc: ["'none'"],
  baseUri: ["'none'"],
  formAction: ["'none'"],
  frameAncestors: ["'none'"],
};

/** The built page and its files, under a strict CSP. */
export function pageRoutes(): Hono {
  const index = join(root, 'index.html');
  if (!existsSync(index))
    throw new CountersignError('not-built', 'The page is not built. Run `npm run build`.');
  return new Hono()
    .get('*', secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }))
    .get('/', (c) => {
      const html = readFileSync(index, 'utf8').replace(
        'name="style-nonce"',
        `$& nonce="${c.get('secureHeadersNonce')}"`,
      );
      return c.html(html, 200, { 'cache-control': 'no-store' });
    })
    .get('*', serveStatic({ root }));
}
