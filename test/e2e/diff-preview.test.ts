import { expect, test } from 'vitest';
import { bundle } from '../support/bundle.ts';
import { fixture } from '../support/fixture.ts';
import { hostPage } from '../support/host-page.ts';
import { served } from '../support/served.ts';

const built = await bundle(`
  import '@countersign/react/styles.css';
  import { CountersignProvider, DiffPreview, useClient, usePendingApprovals } from '@countersign/react';
  import { useState } from 'react';
  import { createRoot } from 'react-dom/client';

  function Review() {
    const client = useClient();
    const [approval] = usePendingApprovals();
    const [hunks, setHunks] = useState();
    if (!approval) return null;
    const answer = { digest: approval.digest, decision: 'allow', hunks };
    return (
      <>
        <DiffPreview files={approval.preview.files} hunks={hunks} onHunksChange={setHunks} />
        <button onClick={() => client.request('approvals.answer', { approvalId: approval.id, answer })}>Apply</button>
      </>
    );
  }

  const root = document.getElementById('root');
  const query = new URLSearchParams(location.search);
  createRoot(root).render(
    query.has('alone') ? (
      <DiffPreview path="a.py" before={'a = 1\\n'} after={'a = "one"\\n'} nonce={query.get('nonce') ?? undefined} />
    ) : (
      <CountersignProvider url="/countersign" token={root.dataset.token} sessionId="main">
        <Review />
      </CountersignProvider>
    ),
  );
`);

const csp = "default-src 'self'";

/** Three places to edit, in 30,000 lines saved with CRLF. */
const source = (...names: string[]): string =>
  names.map((name) => `const ${name} = 1;\r\n${'// filler\r\n'.repeat(9999)}`).join('');

const edits = ['one', 'two', 'three'].map((name) => ({ old_string: name, new_string: name.toUpperCase() }));

test('draws rows that the runtime coloured, loads no further code, and writes only the chosen hunks', async () => {
  const { runtime, session, read } = await fixture({ files: { 'a.ts': source('one', 'two', 'three') } });
  const ended = session.call('edit_file', { path: 'a.ts', edits });
  const { page, problems } = await (await hostPage(runtime, built, { csp })).open();

  await page.locator('ins mark [data-syntax]', { hasText: 'THREE' }).waitFor({ state: 'attached' });
  const fetched = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(fetched.filter((url) => /texts|browser|typescript/.test(url))).toEqual([]);

  await page.getByLabel('Include change 2 of 3').uncheck();
  await page.getByRole('button', { name: 'Apply' }).click();
  expect((await ended).status).toBe('done');
  expect(read('a.ts') === source('ONE', 'two', 'THREE')).toBe(true);
  expect(problems).toEqual([]);
});

test('colours two texts with no server under a strict CSP, and offers no side-by-side view', async () => {
  const { runtime } = await fixture();
  const { page, problems } = await (await hostPage(runtime, built, { csp })).open('/?alone');
  await page.locator('ins [data-syntax=string]').first().waitFor();
  expect(problems).toEqual([]);

  await page.getByLabel('Full screen').click();
  await page.getByRole('dialog').locator('ins').waitFor();
  await page.locator('[data-side-by-side=false]').waitFor();
  expect(await page.getByRole('button', { name: 'Side by side' }).count()).toBe(0);
  expect(problems).toEqual([]);
});

test('styles the side-by-side view under a CSP that has a nonce', async () => {
  const { runtime } = await fixture();
  const host = await hostPage(runtime, built, { csp: `${csp}; style-src 'self' 'nonce-abc'` });
  const { page, problems } = await host.open('/?alone&nonce=abc');
  await page.getByLabel('Full screen').click();
  await page.getByRole('button', { name: 'Side by side' }).click();
  const table = page.locator('table', { has: page.locator('ins') });
  expect(await table.evaluate((element) => getComputedStyle(element).tableLayout)).toBe('fixed');
  expect(problems).toEqual([]);
});

test('gives rows to the session that was shown the contents, and to no other', async () => {
  const { runtime, session, question } = await fixture();
  await runtime.openSession({ id: 'other' });
  session.call('write_file', { path: 'a.txt', content: 'secret\n' });
  const [{ path, before, after }] = (await question()).preview.files;
  const { post, tokens } = await served(runtime);
  const rows = async (token: string, sessionId: string) =>
    JSON.stringify((await post(token, 'diff.rows', { path, before, after }, sessionId)).body);

  expect(await rows(tokens.viewer, 'main')).toContain('secret');
  expect(await rows(tokens.approver, 'other')).toContain('not-found');
  expect(await rows(tokens.agent, 'main')).toContain('forbidden');
});
