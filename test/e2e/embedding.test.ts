import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright';
import { beforeAll, expect, test } from 'vitest';
import type { Bundle } from '../support/bundle.ts';
import { fixture, temporaryFolder, writeFiles } from '../support/fixture.ts';
import { bundle, type HostPageOptions, hostPage } from '../support/host-page.ts';

const app = `
  import { ApprovalCard, ApprovalDialog, AttentionPill, CountersignProvider, DiffPreview } from '@countersign/react';
  import { AuditLog, FullAccessBanner, ModeSwitch, PanicButton, PermissionsPanel, PlanView, ToolCallCard } from '@countersign/react';
  import { StrictMode, version } from 'react';
  const approval = {
    id: 'a', callId: 'c', sessionId: 's', tool: 'refund', input: { amount: 4 }, digest: 'd', summary: 'Refund an order',
    effects: [], risk: 'high', because: { text: 'It asks.' }, accepts: {}, askedAt: 0, expiresAt: 2e12,
    choices: [{ decision: 'allow' }, { decision: 'deny' }],
  };
  const App = ({ token, dialog, extras }) => (
    <StrictMode>
      <CountersignProvider url="/countersign" token={() => token} sessionId="main">
        {dialog ? <ApprovalDialog /> : <ApprovalCard />}
        <AttentionPill />
      </CountersignProvider>
      <p id="version">{version}</p>
      {extras && <ApprovalCard id="still" approval={approval} onAnswer={() => {}} autoFocus={false} />}
      {extras && <DiffPreview path="a.txt" before="one" after="two" />}
      {extras && <>
        <ToolCallCard call={{ id: 'r', tool: 'build', status: 'running' }} output="Building" />
        <PermissionsPanel rules={[{ id: 'r', source: 'host', rule: { action: 'deny', command: 'rm *' } }]} onAddRule={() => {}} />
        <AuditLog page={{ rows: [{ seq: 1, time: 0, kind: 'mode', summary: 'Panic stop' }] }} />
        <PlanView steps={[{ step: 'Build', status: 'pending' }]} />
        <FullAccessBanner mode="full-access" /><ModeSwitch mode="plan" /><PanicButton onStoppedChange={() => {}} />
      </>}
    </StrictMode>
  );`;

const client = `${app}
  import '@countersign/react/styles.css';
  import { createRoot, hydrateRoot } from 'react-dom/client';
  const has = (name) => new URLSearchParams(location.search).has(name);
  let root = document.getElementById('root');
  const element = <App token={root.dataset.token} dialog={has('dialog')} extras={has('hydrate')} />;
  if (has('shadow')) {
    const shadow = root.attachShadow({ mode: 'open' });
    shadow.innerHTML = '<link rel="stylesheet" href="/style.css"><div data-cs-theme="dark" dir="rtl"></div>';
    root = shadow.lastChild;
    await new Promise((resolve) => shadow.firstChild.addEventListener('load', resolve));
  }
  if (has('hydrate')) hydrateRoot(root, element);
  else createRoot(root).render(element);`;

const react18 = join(import.meta.dirname, '../support/react-18/node_modules');

// Development builds, because only they warn of hydration mismatches and run StrictMode's double effects.
let latest: Bundle;
beforeAll(async () => {
  latest = await bundle(client, { mode: 'development' });
});

async function open(path: string, options: HostPageOptions = {}, built = latest) {
  const world = await fixture({ files: { 'a.ts': 'export const a = 1;\n' } });
  const result = world.session.call('edit_file', { path: 'a.ts', old_string: '1', new_string: '2' });
  await world.question();
  const host = await hostPage(world.runtime, built, options);
  const { page, problems } = await host.open(path);
  const card = page.locator('[data-cs-approval]:not(#still)');
  await card.getByText('const').first().waitFor();

  /** Goes through a menu, which loads on demand, and checks that the edit is made with nothing logged. */
  async function allowsCleanly() {
    await card.getByRole('button', { name: 'More ways to say yes' }).click();
    await card.getByRole('menuitem', { name: 'This tool, for the session' }).click();
    expect((await result).status).toBe('done');
    await card.waitFor({ state: 'detached' });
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

test("the dialog, its diff and its menu work under default-src 'self'", async () => {
  const { allowsCleanly } = await open('/?dialog', { csp: "default-src 'self'" });
  await allowsCleanly();
});

test('in a shadow root the dialog is styled, keeps its theme and direction, and holds focus', async () => {
  const { page, card, allowsCleanly } = await open('/?shadow&dialog', { head: '' });
  expect(await computed(page, '[data-cs-approval]', ['background-color', 'direction'])).toEqual([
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
    `${app} import { renderToString } from 'react-dom/server'; process.stdout.write(renderToString(<App extras />));`,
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
  await page.reload();
  await expect.poll(() => card.evaluate((element) => element.matches(':focus'))).toBe(true);
  await allowsCleanly();
  expect(
    sockets.map((frames) => frames.filter((frame) => frame.includes('approvals.answer')).length),
  ).toEqual([1]);
});

test('React 18 runs it', async () => {
  const alias = { react: join(react18, 'react'), 'react-dom': join(react18, 'react-dom') };
  const built = await bundle(client, { mode: 'development', resolve: { alias } });
  const { page, allowsCleanly } = await open('/?dialog', {}, built);
  expect(await page.locator('#version').textContent()).toMatch(/^18\.2\./);
  await allowsCleanly();
});

// The kinds of rule that Tailwind's preflight, Bootstrap's reboot and an opinionated page have.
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

test("a page's own reset changes nothing in the card, and the stylesheet changes nothing in the page", async () => {
  const prose =
    '<main><h1>Host</h1><p>Text <code>code</code></p><button>Go</button><input><ul><li>One</ul></main>';
  const { page, card } = await open('/', { head: `<link rel="stylesheet" href="/style.css">${prose}` });
  const outside = () => computed(page, 'main, main *', []);
  const styled = await outside();
  const toggle = (disabled: boolean) =>
    page.evaluate((disabled) => Object.assign(document.styleSheets[0], { disabled }), disabled);

  await card.getByText('Details').click();
  await card.getByText('old_string').waitFor();
  await page.mouse.move(0, 0);
  const look = [
    'font',
    'margin',
    'padding',
    'border-width',
    'text-align',
    'text-transform',
    'width',
    'height',
  ];
  const inside = () => computed(page, '[data-cs-approval] :not(path)', look);
  await page.addStyleTag({ content: 'body { margin: 8px !important }' });
  const before = await inside();
  const sheet = await page.addStyleTag({ content: reset });
  expect(await inside()).toEqual(before);

  await sheet.evaluate((element: Element) => element.remove());
  await toggle(true);
  expect(await outside()).toEqual(styled);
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
