import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type DemoOptions, servePage, startDemo } from '../../apps/demo/dist/index.js';
import { openTab } from '../support/browser.ts';
import { fixture, temporaryFolder } from '../support/fixture.ts';
import { inTurn, mockModel } from '../support/mock-model.ts';

/** What a person does in a tab, on which any problem fails the test. */
async function visit(url: string, width = 1280) {
  const { page, problems, button } = await openTab(url, { viewport: { width, height: 900 } });
  // The tab may still be open when its server stops.
  onTestFinished(() =>
    expect(
      problems.filter((text) => !/WebSocket connection|ERR_CONNECTION|could not connect/.test(text)),
    ).toEqual([]),
  );
  const card = (summary: string) => page.locator('[data-cs-approval]').filter({ hasText: summary });
  const see = (text: string | RegExp) => page.getByRole('main').getByText(text).last().waitFor();
  const allow = (summary: string) =>
    card(summary).getByRole('button', { name: 'Allow', exact: true }).click();
  async function say(text: string) {
    await page.getByRole('textbox', { name: 'Message' }).fill(text);
    await button('Send').click();
  }
  return { page, button, card, see, allow, say };
}

async function start(options: DemoOptions = {}) {
  const demo = await startDemo({ env: {}, ...options });
  onTestFinished(() => demo.close());
  const sessionId = new URLSearchParams(new URL(demo.url).hash.slice(1)).get('session') ?? '';
  const pathOf = (name: string) => join(demo.workspace, name);
  const read = (name: string) => (existsSync(pathOf(name)) ? readFileSync(pathOf(name), 'utf8') : undefined);
  return { demo, session: await demo.runtime.openSession({ id: sessionId }), pathOf, read };
}

async function open(options: DemoOptions = {}, width?: number) {
  const started = await start(options);
  return { ...started, ...(await visit(started.demo.url, width)) };
}

test('a file waits on its card through a reload, exists after Allow, and rewinds with Ctrl+Alt+Z', async () => {
  const { page, say, card, allow, see, read, button } = await open();
  await see('Scripted agent');
  await say('Please make me a hello.txt');
  await card('Create hello.txt').waitFor();
  expect(read('hello.txt')).toBeUndefined();
  await page.reload();
  await card('Create hello.txt').waitFor();
  expect(read('hello.txt')).toBeUndefined();
  await allow('Create hello.txt');
  await see('Allowed by you');
  await see('is written');
  expect(read('hello.txt')).toBe('Hello, world!\n');

  await page.keyboard.press('Control+Alt+z');
  await page.getByRole('dialog').getByText('hello.txt', { exact: true }).first().waitFor();
  await button('Rewind').click();
  await expect.poll(() => read('hello.txt')).toBeUndefined();
  await page.getByText('Nothing runs without your yes').waitFor({ state: 'attached' });
});

test('a denial runs nothing, and its reason reaches the agent', async () => {
  const { page, say, button, card, read } = await open();
  await say('Create hello.txt');
  await button('More ways to say no').click();
  await page.getByRole('menuitem', { name: /reason/ }).click();
  await card('Create hello.txt').getByRole('textbox').fill('We say goodbye here');
  await card('Create hello.txt').getByRole('button', { name: 'Deny', exact: true }).click();
  await page.locator('.markdown blockquote').getByText('We say goodbye here').waitFor();
  expect(read('hello.txt')).toBeUndefined();
});

test('when two tabs answer at once, the command runs once', async () => {
  const first = await open();
  const second = await visit(first.demo.url);
  await first.say('Run `echo ran >> log`');
  const buttons = await Promise.all(
    [first, second].map(async ({ button }) => {
      await button('Allow').click({ trial: true });
      return button('Allow').elementHandle();
    }),
  );
  // Each page is busy until the same moment, so neither can hear of the other's answer before it gives its own.
  const at = Date.now() + 300;
  await Promise.all(
    buttons.map((button) =>
      button?.evaluate((element: HTMLElement, at) => {
        while (Date.now() < at);
        element.click();
      }, at),
    ),
  );
  await Promise.all([first.see('It ended like this'), second.see('It ended like this')]);
  expect(first.read('log')).toBe('ran\n');
  expect((await first.session.audit({ kind: 'decision' })).rows).toHaveLength(1);
});

test("a file that changes under its card gets a new card, and the person's change survives", async () => {
  const { button, card, allow, see, read, pathOf, session } = await open();
  await button('Fix the failing tests').click();
  await card('Edit src/cart.js').waitFor();
  const [shown] = await session.pending();
  const mine = `// Mine\n${read('src/cart.js')}`;
  writeFileSync(pathOf('src/cart.js'), mine);
  await allow('Edit src/cart.js');
  await expect.poll(async () => (await session.pending())[0]?.askedAgain).toBe(true);
  expect((await session.pending())[0]?.id).not.toBe(shown?.id);
  expect(read('src/cart.js')).toBe(mine);

  await card('Edit src/cart.js')
    .getByText(/changed/)
    .first()
    .waitFor();
  await allow('Edit src/cart.js');
  await allow('Run npm test');
  await see('All the tests pass now.');
  expect(read('src/cart.js')).toMatch(/^\/\/ Mine\n[\s\S]*item\.cents \* item\.quantity/);
});

test('a hello.txt that the person writes while its card is open is kept', async () => {
  const { say, button, card, allow, see, read, pathOf } = await open();
  await say('Create hello.txt');
  await card('Create hello.txt').waitFor();
  writeFileSync(pathOf('hello.txt'), 'Mine\n');
  await allow('Create hello.txt');
  await card('Overwrite hello.txt').getByText('Mine').waitFor();
  await button('Deny').click();
  await see('You denied that');
  expect(read('hello.txt')).toBe('Mine\n');
});

test('a trial run shows the diff of sed, and exactly that is applied', async () => {
  const { button, card, see, read } = await open({ sandbox: 'required' });
  await button('Rename formatCents to formatPrice').click();
  await button('Preview changes').click();
  await card('3 files would change').getByText('formatPrice', { exact: true }).first().waitFor();
  expect(read('src/money.js')).toContain('formatCents');
  await button('Apply changes').click();
  await see('did not run a second time');
  expect(read('src/money.js')).toContain('formatPrice');
});

test('the script draws a diagram, builds a page that works, and revises it', async () => {
  const { page, button } = await open({}, 1400);
  const preview = page.frameLocator('iframe').frameLocator('iframe');
  await button('Draw a diagram').click();
  await preview.getByText('receipt.js').waitFor();
  await button('Build an interactive page').click();
  await preview.getByRole('button', { name: '25%' }).click();
  await preview.getByText('$105.00').waitFor();
  await button('Revise the page').click();
  await preview.getByText('Each pays').waitFor();
  await page.getByRole('tab', { name: 'Versions' }).click();
  await page.locator('[data-view=split] ins').first().waitFor();
});

test('at 360 px: a plan is approved, another session shows its badge, and the flow can be switched', async () => {
  const { page, button, card, allow, session } = await open({}, 360);
  await button('Plan the fix first').click();
  await allow('Approve this plan');
  await card('Edit src/cart.js').waitFor();
  expect(session.mode).toBe('default');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await button('Menu').click();
  await page.getByLabel('Approval flow').selectOption('escalating');
  await button('New session').click();
  await button('Menu').click();
  await page.getByRole('link', { name: 'Plan the fix first 1 waiting' }).click();
  await card('Edit src/cart.js').getByText('This call').waitFor();
  await page.keyboard.press('Control+Shift+Period');
  await page.getByText('Stopped by the panic stop.').waitFor();
  expect(await session.pending()).toEqual([]);
});

test("a real provider's error, Markdown and cost are shown, and its images and HTML stay text", async () => {
  const text = '**Bold** ![secret](/leak.png) <img src="/leak.png"> [script](javascript:alert(1))';
  const mock = await mockModel(
    inTurn({ status: 401, text: 'Wrong key' }, { calls: [['pin_context', { path: 'README.md' }]] }, { text }),
  );
  const env = { OPENAI_BASE_URL: mock.url, COUNTERSIGN_MODEL: 'local-model', COUNTERSIGN_PRICE: '1000,5000' };
  const { page, say, see, button, session } = await open({ env });
  await see('local-model');
  await say('Hello');
  await see('refused the key (HTTP 401): Wrong key');
  await button('Try again').click();
  await see('$0.30 · 220 tokens today');
  await page.locator('.markdown strong').getByText('Bold').waitFor();
  expect(await page.locator('.markdown').innerText()).toContain('<img src="/leak.png">');
  expect(await page.locator('.markdown :is(img, a)').count()).toBe(0);
  expect(mock.requests.at(-1)?.instructions).toContain('Corner shop');
  await button('Unpin README.md').click();
  await expect.poll(() => session.getState('pins')).toEqual([]);
});

test('on a folder of its own, a question outlasts a restart, and the old link says that it is old', async () => {
  const folders = { workspace: temporaryFolder(), dataDir: temporaryFolder() };
  const before = await open(folders);
  await before.say('Create hello.txt');
  await before.card('Create hello.txt').waitFor();
  await before.demo.close();

  const after = await start({ ...folders, port: Number(new URL(before.demo.url).port) });
  await before.see('This link does not work');
  await before.page.goto(after.demo.url);
  await before.allow('Create hello.txt');
  await before.see('is written');
  expect(after.read('hello.txt')).toBe('Hello, world!\n');
});

test('with no agent the page has no composer, and the console makes a call that is asked and audited', async () => {
  const { runtime, session, read } = await fixture();
  const served = await servePage(runtime, { sessionId: session.id });
  onTestFinished(() => served.close());
  expect((await fetch(served.url)).headers.get('content-security-policy')).toContain("default-src 'self'");
  const { page, button, allow, see } = await visit(served.url);
  await see("Your agent's calls will appear here");
  expect(await button('Send').count()).toBe(0);

  await button('Tool console').click();
  await page.getByRole('combobox', { name: 'Tool' }).selectOption('write_file');
  await page.getByLabel('Input, as JSON').fill('{"path": ');
  await button('Make the call').click();
  await page.getByRole('alert').getByText('JSON').waitFor();
  await page.getByLabel('Input, as JSON').fill('{"path": "by-hand.txt", "content": "typed"}');
  await button('Make the call').click();
  await allow('Create by-hand.txt');
  await see('Allowed by you');
  await button('Audit log').click();
  await page.getByRole('region', { name: 'Audit log' }).getByText('Create by-hand.txt').first().waitFor();
  await expect.poll(() => read('by-hand.txt')).toBe('typed');
});

test('the scratch copy is removed on close', async () => {
  const { demo } = await start();
  await demo.close();
  expect(existsSync(demo.workspace)).toBe(false);
});
