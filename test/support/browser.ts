import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright';
import { afterAll, onTestFinished } from 'vitest';
import { chromiumLaunchOptions } from './chromium.ts';

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/** A page learns from a 401 that nobody is signed in, and on a busy machine uses a preloaded file late. */
const harmless = /status of 401|was preloaded/;

export interface Tab {
  page: Page;
  /** Its uncaught errors, CSP violations, console errors and warnings, and requests to anywhere but loopback. */
  problems: string[];
  button(name: string | RegExp): Locator;
  see(text: string | RegExp): Promise<void>;
}

/** A tab with cookies of its own, until the test ends. */
export async function openTab(url: string, options: BrowserContextOptions = {}): Promise<Tab> {
  browser ??= chromium.launch(chromiumLaunchOptions());
  const context = await (await browser).newContext(options);
  onTestFinished(() => context.close());
  context.setDefaultTimeout(80_000);
  const page = await context.newPage();
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => {
    if (message.location().url.endsWith('/favicon.ico') || harmless.test(message.text())) return;
    if (['error', 'warning'].includes(message.type())) problems.push(message.text());
  });
  page.on('request', (request) => {
    if (/^https?:\/\/(?!localhost:|127\.0\.0\.1:)/.test(request.url())) problems.push(request.url());
  });
  await page.goto(url);
  return {
    page,
    problems,
    button: (name) => page.getByRole('button', { name, exact: true }),
    see: (text) => page.getByText(text).first().waitFor(),
  };
}
