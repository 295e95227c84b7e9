import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/run.ts';
import { run, start } from '../support/as-user.ts';
import { openTab } from '../support/browser.ts';

const app = join(root, 'apps/next-chat');

test('the Next.js example builds, and its chat edits a file only with a yes from its owner', async () => {
  await run(app, ['npm', 'run', 'build']);
  const server = start(app, ['node', 'server.ts'], { PORT: '0' });
  const folder = await server.printed(/The notes are in (.+)\n/);
  const url = await server.printed(/Open (\S+)/);
  const notes = (): string => readFileSync(join(folder, 'author/notes.md'), 'utf8');

  async function signIn(account: string) {
    const tab = await openTab(url);
    await tab.page.getByLabel('Account').selectOption(account);
    await tab.page.getByLabel('Password').fill(await server.printed(RegExp(`${account} +(\\S+)`)));
    await tab.button('Sign in').click();
    await tab.page.getByText(`Signed in as ${account}`).waitFor();
    return tab;
  }
  const { page, problems, button } = await signIn('author');
  async function send(text: string): Promise<void> {
    await page.getByLabel('Message').fill(text);
    await button('Send').click();
    await page.locator('[data-cs-approval]').getByText(`- ${text}`).first().waitFor();
  }

  const sent = page.waitForRequest('**/api/chat');
  await send('Water the plants');
  expect(notes()).toBe('# Notes\n\n');

  // Neither a stranger nor another account reaches the question or the notes.
  const editor = await signIn('editor');
  const questions = `${url}/countersign/sessions/author/approvals.list`;
  expect((await editor.page.request.post(questions, { data: {} })).status()).toBe(403);
  const data = { tool: 'read_file', input: { path: '../author/notes.md' } };
  const check = await editor.page.request.post(`${url}/countersign/sessions/editor/calls.check`, { data });
  expect((await check.json()).verdict).toBe('deny');
  expect((await fetch(questions, { method: 'POST' })).status).toBe(401);
  expect((await fetch(`${url}/api/chat`, { method: 'POST' })).status).toBe(401);

  await button('Allow').click();
  await page.getByText('It is in your notes.').waitFor();
  await button('Undo').waitFor();
  expect(notes()).toBe('# Notes\n\n- Water the plants\n');

  // The same history again gets the first result.
  const again = await page.request.post(`${url}/api/chat`, { data: (await sent).postDataJSON() });
  expect(await again.text()).toContain('"status":"done"');

  await send('Sell the plants');
  await button('Deny').click();
  await page.getByText('Your notes are as they were.').waitFor();
  expect(notes()).toBe('# Notes\n\n- Water the plants\n');

  // In a new chat the same words are a new call, and its question outlives a reload.
  await page.reload();
  await send('Water the plants');
  await page.reload();
  await button('Allow').click();
  await expect.poll(notes).toBe('# Notes\n\n- Water the plants\n- Water the plants\n');
  expect([...problems, ...editor.problems]).toEqual([]);
});
