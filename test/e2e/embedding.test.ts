import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Page } from 'playwright';
import { expect, test } from 'vitest';
import { bundle } from '../support/bundle.ts';
import { fixture, temporaryFolder, writeFiles } from '../support/fixture.ts';
import { type HostPageOptions, hostPage } from '../support/host-page.ts';
import { app, client } from './embedding-host.ts';

const react18 = join(import.meta.dirname, '../support/react-18/node_modules');

// Development builds, because only they warn of hydration mismatches and run StrictMode's double effects.
const latest = await bundle(client, { mode: 'development' });

async function open(path: string, options: HostPageOptions = {}, built = latest) {
  const world = await fixture({ files: { 'a.ts': 'export const a = 1;\n' } });
  await world.session.call('create_checkpoint', { label: 'Start' });
  const edit = { path: 'a.ts', old_string: '1', new_string: '2' };
  const result = world.session.call('edit_file', edit, { callId: 'edit' });
  await world.question();
  const host = await hostPage(world.runtime, built, options);
  const { page, problems } = await host.open(path);
  const card = page.locator('[data-cs-approval]:not(#still)');
  await card.getByText('const').first().waitFor();

  /** Goes through a menu, which loads on demand, then takes the yes back in the panels, all with nothing logged. */
  async function allowsCleanly() {
    await card.getByRole('button', { name: 'More ways to say yes' }).click();
    await card.getByRole('menuitem', { name: 'This tool, for the session' }).click();
    expect((await result).status).toBe('done');
    await card.waitFor({ state: 'detached' });

    const panels = page.locator('#panels');
    await panels.getByRole('button', { name: /Edit a\.ts.*Allowed by you/ }).click();
    await panels.locator('ins').waitFor();
    await panels.getByLabel('Delete the rule').click();
    await panels
      .getByText(/ a rule \(session\)/)
      .nth(1)
      .waitFor();
    await panels.getByText('Go back').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Rewind' }).click();
    await page.getByText('1 file was put back.').waitFor();
    expect(world.read('a.ts')).toBe('export const a = 1;\n');
    expect(problems).toEqual([]);
  }
  return { page, card, problems, allowsCleanly };
}

const computed = (page: Page, selector: string, properties: string[]) =>
  page.locator(selector).evaluateAll(
    (elements, properties) =>
      elements.map((element) => {
        const style = getComputedStyle(element);
        const names =
          properties.length > 0 ? properties : [...style].filter((name) => !name.startsWith('--cs-'));
        return `${element.tagName}.${element.getAttribute('class')} ${names.map((name) => style.getPropertyValue(name))}`;
      }),
    properties,
  );

test('in a shadow root the dialog is styled, keeps its theme and direction, and holds focus', async () => {
  const { page, card, allowsCleanly } = await open('/?shadow&dialog', { head: '' });
  expect(await computed(page, '[data-cs-approval]:not(#still)', ['background-color', 'direction'])).toEqual([
    expect.stringContaining('rgb(20, 21, 24),rtl'),
  ]);
  for (const key of ['Shift+Tab', 'Tab', 'Tab', 'Shift+Tab', 'Shift+Tab']) {
    await page.keyboard.press(key);
    expect(await card.evaluate((element) => element.matches(':focus-within'))).toBe(true);
  }
  await allowsCleanly();
});

test('the server renders it, and it hydrates under a strict CSP with no warning', async () => {
  const server = await bundle(
    `${app} import { renderToString } from 'react-dom/server'; process.stdout.write(renderToString(<App />));`,
    { build: { ssr: true } },
  );
  const folder = temporaryFolder();
  const chunks = server.flatMap((file) => (file.type === 'chunk' ? [[file.fileName, file.code]] : []));
  writeFiles(folder, { 'package.json': '{"type":"module"}', ...Object.fromEntries(chunks) });
  const html = execFileSync(process.execPath, [join(folder, 'main.js')], { encoding: 'utf8' });
  expect(html).toContain('Refund an order');

  const { page, allowsCleanly } = await open('/?hydrate', { html, csp: "default-src 'self'" });
  await page.getByRole('timer').waitFor();
  await allowsCleanly();
});

test('StrictMode opens one socket and sends one answer', async () => {
  const { page, card, allowsCleanly } = await open('/');
  const sockets: string[][] = [];
  page.on('websocket', (socket) => {
    const frames: string[] = [];
    sockets.push(frames);
    socket.on('framesent', ({ payload }) => frames.push(String(payload)));
  });
  // On a reload, the browser may restore a scroll position that leaves the card out of sight.
  await page.goto(`${page.url()}?again`);
  await expect.poll(() => card.evaluate((element) => element.matches(':focus'))).toBe(true);
  await allowsCleanly();
  expect(
    sockets.map((frames) => frames.filter((frame) => frame.includes('approvals.answer')).length),
  ).toEqual([1]);
});

test("React 18 runs it, with the dialog, under default-src 'self'", async () => {
  const alias = { react: join(react18, 'react'), 'react-dom': join(react18, 'react-dom') };
  const built = await bundle(client, { mode: 'development', resolve: { alias } });
  const { page, allowsCleanly } = await open('/?dialog', { csp: "default-src 'self'" }, built);
  expect(await page.locator('#version').textContent()).toMatch(/^18\.2\./);
  await allowsCleanly();
});

// What an opinionated page might do.
const reset = `
  *, ::before, ::after { box-sizing: content-box; margin: 0; padding: 0; border: 0 solid; }
  body { font: italic 20px/2 serif; color: purple; text-align: center; letter-spacing: 1px; }
  button, input, textarea { font: inherit; color: inherit; background: transparent; border-radius: 0; text-transform: uppercase; }
  [type=button] { appearance: button; }
  p, pre, ol, dl, dd { margin-bottom: 1rem; }
  code, pre { font-size: .875em; color: #d63384; }
  b, small { font-weight: 900; font-size: 80%; }
  label { display: inline-block; margin-bottom: .5rem; }
  summary { display: list-item; }
  svg { display: block; vertical-align: middle; }`;

const installed = (name: string): string =>
  readFileSync(createRequire(import.meta.url).resolve(name), 'utf8');
const pageStyles = {
  reset,
  tailwind: installed('tailwindcss/preflight.css'),
  bootstrap: installed('bootstrap/dist/css/bootstrap.min.css'),
};

test("a page's styles change nothing in the kit, the kit's change nothing in the page, and it fits 320 px", async () => {
  const prose =
    '<main><h1>Host</h1><p>Text <code>code</code></p><button>Go</button><input><ul><li>One</ul></main>';
  const { page, card } = await open('/', { head: `<link rel="stylesheet" href="/style.css">${prose}` });
  await card.getByText('Details').click();
  await card.getByText('old_string').waitFor();
  for (const last of ['[data-syntax]', 'ins:text("two")', '[role=switch]', '[role=timer]'])
    await page.locator(last).first().waitFor();
  await expect.poll(() => card.locator('[data-cs-part=diff-row]:not(:has([data-syntax]))').count()).toBe(0);
  await page.mouse.move(0, 0);

  const spinning = () => page.evaluate(() => document.querySelector('.cs-spin')?.getAnimations().length);
  expect(await spinning()).toBe(1);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  expect(await spinning()).toBe(0);

  const look = [
    'font',
    'color',
    'margin',
    'padding',
    'border-width',
    'text-align',
    'text-transform',
    'width',
    'height',
  ];
  const inside = () => computed(page, '.cs :not(path, option, [hidden], [role=timer])', look);
  await page.addStyleTag({ content: 'body { margin: 8px !important }' });
  const before = await inside();
  for (const [name, content] of Object.entries(pageStyles)) {
    const sheet = await page.addStyleTag({ content });
    expect.soft(await inside(), name).toEqual(before);
    await sheet.evaluate((element: Element) => element.remove());
  }

  await page.setViewportSize({ width: 320, height: 640 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

  const outside = () => computed(page, 'main, main *', []);
  const styled = await outside();
  await page.evaluate(() => Object.assign(document.styleSheets[0], { disabled: true }));
  expect(await outside()).toEqual(styled);
});

test('in forced colours, each state that a colour shows is still to be seen', async () => {
  const { page } = await open('/');
  await page.emulateMedia({ forcedColors: 'active', reducedMotion: 'reduce' });
  const states = {
    '#still [data-variant=primary]': (element) => element.removeAttribute('data-variant'),
    '[role=tab][data-state=active]': (element) => element.removeAttribute('data-state'),
    '[data-kind=added] > [data-cs-part=diff-sign]': (element) =>
      (element.parentElement.dataset.kind = 'context'),
    '#panels label:has([role=switch]:checked)': (element) => (element.control.checked = false),
    '#panels label:has([type=radio]:checked)': (element) => (element.control.checked = false),
  };
  for (const [selector, clear] of Object.entries(states)) {
    const element = await page.locator(selector).first().elementHandle();
    const shown = await element.screenshot();
    await element.evaluate(clear);
    expect.soft(shown.equals(await element.screenshot()), selector).toBe(false);
  }
});

test('importing the kit has no side effect, and every module with hooks says "use client"', async () => {
  const [main] = await bundle(`import '@countersign/react';`, {
    build: {
      rolldownOptions: { treeshake: { moduleSideEffects: (id) => id.includes('/packages/react/src/') } },
    },
  });
  expect(main.type === 'chunk' && main.code.trim()).toBe('');

  const source = join(import.meta.dirname, '../../packages/react/src');
  const unmarked = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((path) => /(?<!\.(test|stories|fixtures))\.tsx?$/.test(path))
    .filter((path) => {
      const text = readFileSync(join(source, path), 'utf8');
      return /\b(use[A-Z]\w+|createContext)[(<]/.test(text) && !text.startsWith("'use client'");
    });
  expect(unmarked).toEqual([]);
});
