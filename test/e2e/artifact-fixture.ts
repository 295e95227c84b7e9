import { type Browser, chromium } from 'playwright';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { type Bundle, bundle } from '../support/bundle.ts';
import { chromiumLaunchOptions } from '../support/chromium.ts';
import { fixture } from '../support/fixture.ts';
import { artifactIn, hostSource, startArtifactHost } from './artifact-host.ts';

let browser: Browser;
let bundled: Bundle;

beforeAll(async () => {
  [browser, bundled] = await Promise.all([chromium.launch(chromiumLaunchOptions()), bundle(hostSource)]);
});
afterAll(() => browser?.close());

/** A runtime, and a tab on a host that shows its artifacts. */
export async function panelPage(options = {}, hostOptions = {}) {
  const made = await fixture(options);
  const host = await startArtifactHost(made.runtime, bundled, hostOptions);
  onTestFinished(host.close);
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(host.origin);

  async function save(tool: string, input: object) {
    const { error } = await made.session.call(tool, input);
    if (error) throw new Error(error.message);
  }
  return {
    ...made,
    host,
    page,
    bundled,
    artifact: artifactIn(page),
    create: (kind: string, id: string, content: string) => save('artifact_create', { kind, id, content }),
    update: (id: string, content: string) => save('artifact_update', { id, content }),
  };
}
