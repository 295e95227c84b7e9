import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createRuntime } from '@countersign/runtime';
import { createServer } from '@countersign/runtime/server';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { chromium } from 'playwright';
import { bundle } from '../../support/bundle.ts';
import { chromiumLaunchOptions } from '../../support/chromium.ts';
import type { Texts } from './inputs.ts';
import type { Arrival, Timing, Trial } from './stopwatch.ts';

/** Only the grammar and the theme that are used, which spares the build hundreds of chunks. */
const unused = /^@shikijs\/(langs\/(?!javascript$)|themes\/)|^refractor\/(?!core)/;

async function pages(): Promise<Hono> {
  const app = new Hono();
  for (const name of ['countersign', 'pierre', 'viewer', 'floor']) {
    const input = join(import.meta.dirname, `${name}-page.tsx`);
    const rolldownOptions = { input, external: (id: string) => unused.test(id) };
    const built = await bundle('', { base: `/pages/${name}/`, build: { rolldownOptions } });
    const styles = built.some((file) => file.fileName === 'style.css')
      ? '<link rel="stylesheet" href="style.css">'
      : '';
    app.get(`/pages/${name}/`, (context) =>
      context.html(
        `<!doctype html><meta charset="utf-8">${styles}<body><script type="module" src="main.js"></script>`,
      ),
    );
    for (const file of built) {
      const body = (file.type === 'chunk' ? file.code : file.source) as BodyInit;
      const headers = { 'content-type': getMimeType(file.fileName) ?? 'text/plain' };
      app.get(`/pages/${name}/${file.fileName}`, () => new Response(body, { headers }));
    }
  }
  return app;
}

/** A real runtime and server, production builds of the pages, and a browser. */
export async function setStage() {
  const root = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const workspace = join(root, 'workspace');
  mkdirSync(workspace);
  const runtime = await createRuntime({ workspace, dataDir: join(root, 'data'), sandbox: 'off' });
  const session = await runtime.openSession({ id: 'main' });
  const server = createServer(runtime);
  const { url } = await server.listen({ prefix: '/countersign', app: await pages() });
  const browser = await chromium.launch(chromiumLaunchOptions());
  const context = await browser.newContext({ viewport: { width: 1200, height: 800 } });

  const ours = `countersign/?token=${server.tokens.approver}`;

  async function newTab(path: string) {
    const page = await context.newPage();
    await page.goto(new URL(`/pages/${path}`, url).href);
    await page.waitForFunction('window.measure');
    return page;
  }

  return {
    ours,

    /** A new tab with its code loaded, which can be measured once. */
    async open(path: string) {
      const page = await newTab(path);
      return async (input: unknown, options: Trial): Promise<Timing> => {
        const { patience } = options;
        const timing = page.evaluate(
          ([input, options]) => window.measure(JSON.parse(input), options),
          [JSON.stringify(input), options],
        );
        // A page that is stuck in one long task cannot keep its own time.
        const stuck = { firstRow: patience, coloured: patience, longestTask: patience };
        const result = await Promise.race([timing, setTimeout(patience + 1000, stuck, { ref: false })]);
        await page.close();
        return result;
      };
    },

    /**
     * Has an agent propose this change while a new tab follows the session, and mounts what it is sent. `took` runs
     * from the call until the tab has the question, where its `timing` starts.
     */
    async propose({ before, after }: Texts, trial: Trial) {
      writeFileSync(join(workspace, 'source.js'), before);
      await session.call('read_file', { path: 'source.js', limit: 1 });
      const page = await newTab(ours);
      const shown: Promise<Timing & Arrival> = page.evaluate((trial) => window.measureNext(trial), trial);
      // As long as any other page is left idle.
      await setTimeout(50);
      const start = Date.now();
      const ended = session.call('write_file', { path: 'source.js', content: after });
      const outcome = await Promise.race([shown, ended]);
      if ('status' in outcome) throw new Error(`The call did not ask: ${outcome.text}`);
      await page.close();
      const withdraw = async () => {
        const [approval] = await session.pending();
        await session.answer(approval.id, { digest: approval.digest, decision: 'deny' });
        await ended;
      };
      const { input: files, at, ...timing } = outcome;
      return { files, took: at - start, timing, withdraw };
    },

    async close() {
      await browser.close();
      await server.close();
      await runtime.close();
      rmSync(root, { recursive: true });
    },
  };
}
