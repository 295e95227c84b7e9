import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { root } from '../../scripts/run.ts';
import { run, start } from '../support/as-user.ts';
import { openTab } from '../support/browser.ts';

const app = join(root, 'apps/express-refunds');
beforeAll(() => run(app, ['npm', 'run', 'build']).then(() => {}));

async function startShop() {
  const shop = start(app, ['node', 'server/main.ts'], { PORT: '0' });
  const apiKey = await shop.printed(/API key +(\S+)\n/);
  const url = await shop.printed(/Open (\S+)/);

  async function signIn(account: string, password?: string) {
    const tab = await openTab(url);
    await tab.page.getByLabel('Account').selectOption(account);
    await tab.page
      .getByLabel('Password')
      .fill(password ?? (await shop.printed(RegExp(`${account} +(\\S+)`))));
    await tab.button('Sign in').click();
    const order = (id: string) => tab.page.getByRole('row', { name: id });
    const refunded = (id: string) => order(id).getByRole('cell').nth(2).innerText();
    return { ...tab, order, refunded };
  }

  async function post(name: string, input: unknown, token = apiKey) {
    const response = await fetch(`${url}/countersign/sessions/refunds/${name}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(input),
    });
    return { code: response.status, ...(await response.json()) };
  }
  return { url, signIn, post };
}

test('a clerk asks for a refund, and only a supervisor can allow it', async () => {
  const { signIn } = await startShop();
  const clerk = await signIn('clerk');
  await clerk.order('1042').getByRole('button').click();
  await clerk.page.getByText('Refund $129.00 on order 1042').first().waitFor();
  expect(await clerk.button('Allow').isDisabled()).toBe(true);
  expect(await clerk.refunded('1042')).toBe('$0.00');

  const supervisor = await signIn('supervisor');
  await supervisor.button('Allow').click();
  await expect.poll(() => clerk.refunded('1042')).toBe('$129.00');
  expect([...clerk.problems, ...supervisor.problems]).toEqual([]);
});

test("a program's refunds wait too, and two of them cannot exceed what was paid", async () => {
  const { signIn, post } = await startShop();
  const refund = (callId: string, cents: number, waitMs?: number) =>
    post('calls.submit', { tool: 'refund_order', input: { orderId: '1041', cents }, callId, waitMs });
  expect((await refund('first', 3000, 0)).status).toBe('waiting');
  expect((await refund('second', 4000, 0)).status).toBe('waiting');

  const { page, refunded } = await signIn('supervisor');
  const allow = (callId: string) =>
    page.locator(`[data-call-id="${callId}"]`).getByRole('button', { name: 'Allow', exact: true }).click();
  await allow('first');
  expect((await refund('first', 3000)).status).toBe('done');
  await allow('second');
  expect(await refund('second', 4000)).toMatchObject({
    status: 'failed',
    text: expect.stringContaining('Only $19.00'),
  });
  await expect.poll(() => refunded('1041')).toBe('$30.00');
});

test('without the login nothing is shown, and the API key neither answers nor reaches another tool', async () => {
  const { url, signIn, post } = await startShop();
  const { page } = await signIn('supervisor', 'a guess');
  await page.getByText('That password is wrong.').waitFor();
  expect((await fetch(`${url}/api/orders`)).status).toBe(401);
  expect((await post('approvals.list', {}, 'a guess')).code).toBe(401);
  const answer = { approvalId: 'any', answer: { digest: 'any', decision: 'allow' } };
  expect((await post('approvals.answer', answer)).code).toBe(403);
  expect((await post('calls.submit', { tool: 'list_directory' })).status).toBe('denied');
});
