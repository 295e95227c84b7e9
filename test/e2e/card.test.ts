import { expect, test } from 'vitest';
import { bundle } from '../support/bundle.ts';
import { fixture } from '../support/fixture.ts';
import { hostPage } from '../support/host-page.ts';

const built = await bundle(`
  import { ApprovalCard, CountersignProvider } from '@countersign/react';
  import '@countersign/react/styles.css';
  import { createRoot } from 'react-dom/client';
  const root = document.getElementById('root');
  createRoot(root).render(
    <CountersignProvider url="/countersign" token={root.dataset.token} sessionId="main">
      <ApprovalCard />
    </CountersignProvider>,
  );`);

async function setUp(options = {}) {
  const world = await fixture(options);
  const host = await hostPage(world.runtime, built);
  return { ...world, host, ...(await host.open()) };
}

test('choosing two of three hunks writes exactly those', async () => {
  const before = Array.from({ length: 60 }, (_, n) => `line ${n};\n`).join('');
  const { session, read, page, button, problems } = await setUp({ files: { 'a.txt': before } });
  const edits = [5, 30, 55].map((n) => ({ old_string: `line ${n};`, new_string: `changed ${n};` }));
  const result = session.call('edit_file', { path: 'a.txt', edits });
  await page.getByRole('checkbox').nth(1).uncheck();
  await button('Allow 2 of 3 hunks').click();
  expect((await result).status).toBe('done');
  expect(read('a.txt')).toBe(before.replace('line 5;', 'changed 5;').replace('line 55;', 'changed 55;'));
  expect(problems).toEqual([]);
});

test('markup and direction-changing characters in a path, a file and a command show as text', async () => {
  const { session, page, answer, question } = await setUp();
  const trick = '<img src=x onerror=alert(1)>\u202Etxt\u200B.sh';
  const calls = [
    ['write_file', { path: trick, content: `${trick}\n` }, '[data-cs-part=diff]', 2],
    ['run_command', { command: `touch '${trick}' && echo '${trick}'` }, '.cs-preview', 4],
  ] as const;
  for (const [tool, input, preview, times] of calls) {
    session.call(tool, input);
    const card = page.locator(`[data-cs-approval="${(await question()).id}"]`);
    const shown = async (selector: string) =>
      (await card.locator(selector).innerText()).match(
        /<img src=x onerror=alert\(1\)>\W*U\+202E\W*txt\W*U\+200B/g,
      )?.length;
    await card.getByText('Details').click();
    await expect.poll(() => shown(preview)).toBe(times);
    await expect.poll(() => shown('details')).toBe(2);
    expect(await card.textContent()).not.toMatch(/[\u202E\u200B]/);
    expect(await card.locator('img').count()).toBe(0);
    await answer({ decision: 'deny' });
  }
});

test('a narrowed rule is the one that is remembered, and a wider one is refused with the reason', async () => {
  const { session, page, button } = await setUp();
  const verdictOn = async (path: string) =>
    (await session.check('write_file', { path, content: '' })).verdict;
  const result = session.call('write_file', { path: 'docs/a.md', content: 'a' });
  await button('More ways to say yes').click();
  await page.getByRole('menuitem', { name: 'Narrow the rule' }).click();
  await page.getByRole('textbox').fill('/**');
  await button('Allow and remember').click();
  await page.getByText('covers more than was offered').waitFor();
  await page.getByRole('textbox').fill('docs/**');
  await button('Allow and remember').click();
  expect((await result).status).toBe('done');
  expect([await verdictOn('docs/b.md'), await verdictOn('src/b.ts')]).toEqual(['allow', 'ask']);
});

test('a trial run shows what a command would change, and applying it writes that', async () => {
  const { session, page, button, read } = await setUp({ sandbox: 'required', files: { 'a.txt': 'old\n' } });
  const result = session.call('run_command', { command: 'date +%N | tee a.txt' });
  await button('Preview changes').click();
  const card = page.locator('[data-cs-approval]');
  await card.getByText('1 file would change').waitFor();
  const [printed] = (await card.innerText()).match(/^\d{9}$/m);
  expect(read('a.txt')).toBe('old\n');
  await button('Apply changes').click();
  expect((await result).status).toBe('done');
  expect(read('a.txt')).toBe(`${printed}\n`);
});

test('a trial run shows its output while it runs', async () => {
  const { session, page, button } = await setUp({ sandbox: 'required' });
  const result = session.call('run_command', { command: 'touch a; echo $((6 * 7)); sleep 600' });
  await button('Preview changes').click();
  await page.getByRole('log', { name: 'Trial run' }).getByText('42').waitFor();
  await button('Deny').click();
  expect((await result).status).toBe('denied');
});

test('the requester is told that someone else must allow, and can only deny', async () => {
  const { session, page, button } = await setUp({ signers: () => ({ notRequester: true }) });
  const result = session.call('run_command', { command: 'touch a' });
  await page.getByText('someone else must allow it').waitFor();
  expect([await button('Allow').isDisabled(), await button('Edit input').isDisabled()]).toEqual([true, true]);
  await button('Deny').click();
  expect((await result).status).toBe('denied');
});

test('another tab says who answered, and an offline card is disabled until it is back', async () => {
  const { session, host, page, button } = await setUp();
  const other = (await host.open()).page;
  session.call('run_command', { command: 'touch a' });
  await other.locator('[data-cs-approval]').waitFor();
  await button('Deny').click();
  await other.getByText(/^Denied by \S/).waitFor();

  session.call('run_command', { command: 'touch b' });
  await page.getByText('Run touch b').waitFor();
  expect(await page.getByText('Denied by').count()).toBe(0);
  await page.context().setOffline(true);
  await page.getByText('You are offline').waitFor();
  expect(await page.locator('[data-cs-choice]:enabled').count()).toBe(0);
  await page.context().setOffline(false);
  await button('Deny').click();
  await expect.poll(() => session.pending()).toEqual([]);
});

test("from right to left, after the host's build, an untranslated label keeps the order of its words", async () => {
  const { session, page } = await setUp();
  await page.evaluate(() => Object.assign(document, { dir: 'rtl' }));
  session.call('run_command', { command: 'make' });
  const label = page.locator('[data-cs-choice=allow-similar-session] > span');
  const [rule, scope] = await Promise.all(
    ['code', '.cs-muted'].map((part) => label.locator(part).boundingBox()),
  );
  expect(scope.x).toBeGreaterThan(rule.x);
});
