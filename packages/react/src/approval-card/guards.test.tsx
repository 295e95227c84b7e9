import { TextDiffs } from '@countersign/diff/texts';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { page, userEvent } from 'vitest/browser';
import { longEdit } from '../diff-preview/diff-preview.fixtures.ts';
import type { LoadRows } from '../diff-preview/index.ts';
import { ApprovalCard } from './approval-card.tsx';
import { ApprovalDialog } from './approval-dialog.tsx';
import { button, card, settled, show } from './card.fixtures.tsx';
import { type FlowName, flows } from './flow.ts';
import { edit, fields, loadRows, test as npmTest, site, sql, withTerms } from './stories/calls.fixtures.ts';

// The card's pause then ends only when a test waits for it, however slow the machine.
beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

const press = (key: string, more = {}) =>
  document.activeElement.dispatchEvent(
    new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true, ...more }),
  );

test('the keyboard alone answers a queue: y, n, a number with Enter, and a menu', async () => {
  const client = await show([npmTest, site, sql, fields].map((call, position) => ({ ...call, position })));
  for (const keys of ['y', 'n', '1{Enter}', '{ArrowLeft}{Tab}{Enter}']) {
    await settled();
    await userEvent.keyboard(keys);
  }
  await expect.element(page.getByRole('menuitem').first()).toHaveFocus();
  await userEvent.keyboard('yn{ArrowDown}{Enter}');
  expect(client.answers).toEqual([
    { digest: npmTest.digest, decision: 'allow' },
    { digest: site.digest, decision: 'deny' },
    { digest: sql.digest, decision: 'deny' },
    { digest: fields.digest, decision: 'allow', remember: { scope: 'always', match: 'similar' } },
  ]);
});

test('a double click answers one card, however slow its second click', async () => {
  const client = await show([npmTest, { ...npmTest, ...withTerms(npmTest, { id: 'twin' }), id: 'twin' }]);
  await settled();
  await button('Allow').dblClick();
  expect(card().dataset.callId).toBe('twin');
  await settled();
  button('Allow')
    .element()
    .dispatchEvent(new MouseEvent('click', { bubbles: true, detail: 2 }));
  expect(client.answers).toHaveLength(1);
});

test('a card ignores input just after it appears, after it changes, and after another is answered', async () => {
  const settle = async () => {
    await vi.waitUntil(() => !document.querySelector('[data-state=settling]'), { timeout: 20_000 });
  };
  const allowFirst = () => card().querySelector<HTMLElement>('[data-primary]').click();
  const client = await show(
    [npmTest, site],
    [npmTest, site].map(({ id }) => <ApprovalCard key={id} callId={id} />),
  );
  allowFirst();
  press('y');
  await settle();
  client.putCall({ ...withTerms(npmTest, { id: 'again', askedAgain: true }), digest: 'changed' });
  await vi.waitUntil(() => card().dataset.csApproval === 'again', { interval: 1 });
  allowFirst();
  expect(client.answers).toEqual([]);

  await settle();
  allowFirst();
  await vi.waitUntil(() => card().dataset.callId === site.id, { interval: 1 });
  allowFirst();
  expect(client.answers).toEqual([{ digest: 'changed', decision: 'allow' }]);
});

test('keys do nothing while the card is scrolled away or covered, when held, or with a modifier', async () => {
  const client = await show(
    [npmTest],
    <>
      <div data-testid="scroller" style={{ height: 300, overflow: 'auto', marginTop: 300 }}>
        <ApprovalCard />
        <div style={{ height: 2000 }} />
      </div>
      <div data-testid="cover" hidden style={{ position: 'fixed', inset: 0 }} />
    </>,
  );
  const scroller = page.getByTestId('scroller').element();
  const cover = page.getByTestId('cover').element() as HTMLElement;
  await settled();
  press('y', { repeat: true });
  press('y', { ctrlKey: true });
  await userEvent.keyboard('3');
  await expect.element(button('Allow')).toHaveFocus();

  // Still inside the window, but clipped by its scroll container.
  scroller.scrollTop = 290;
  await userEvent.keyboard('yn{Enter} 1');
  scroller.scrollTop = 0;
  cover.hidden = false;
  await userEvent.keyboard('yn{Enter} 1');
  expect(client.answers).toEqual([]);

  cover.hidden = true;
  await userEvent.keyboard('y');
  expect(client.answers).toMatchObject([{ decision: 'allow' }]);
});

test.each([
  ['card', <ApprovalCard key="card" />],
  ['dialog', <ApprovalDialog key="dialog" />],
])('a %s never takes focus from someone who is typing, and Tab reaches it', async (_, shown) => {
  const client = await show([], [<textarea key="composer" />, shown]);
  const composer = document.querySelector('textarea');
  await userEvent.click(composer);
  client.putCall(npmTest);
  await settled();
  await userEvent.keyboard('yes{Enter}');
  expect([composer.value, client.answers]).toEqual(['yes\n', []]);
  await userEvent.keyboard('{Tab}y');
  expect(client.answers).toMatchObject([{ decision: 'allow' }]);
});

test('after a no that could not be saved, Enter says no again', async () => {
  const client = await show([sql], undefined, {
    handlers: { 'approvals.answer': () => Promise.reject(new Error('Not saved.')) },
  });
  for (const keys of ['n', '{Enter}', '{Enter}']) {
    await settled();
    await userEvent.keyboard(keys);
    await expect.element(page.getByText('Not saved.')).toBeVisible();
  }
  expect(client.requests).toMatchObject(Array(3).fill({ input: { answer: { decision: 'deny' } } }));
});

test('there is no yes until the diff has been drawn', async () => {
  const rows = Promise.withResolvers<void>();
  await show([edit], undefined, {
    handlers: { 'diff.rows': (query) => rows.promise.then(() => loadRows(query)) },
  });
  await expect.element(button('Allow')).toBeDisabled();
  expect(button('Deny').element().matches(':disabled')).toBe(false);
  rows.resolve();
  await expect.element(button('Allow')).toBeEnabled();
});

test('there is no yes, by click or key, while the diff fails to load', async () => {
  const rows = vi.fn(loadRows).mockRejectedValueOnce(new Error('No worker.'));
  const client = await show([edit], undefined, { handlers: { 'diff.rows': rows } });
  await expect.element(page.getByText(/once its changes have loaded/)).toBeVisible();
  await settled();
  await userEvent.keyboard('y{Enter}');
  expect([...card().querySelectorAll('[data-cs-choice]:enabled')].map((one) => one.textContent)).toEqual([
    'Deny',
  ]);
  expect(client.answers).toEqual([]);
  await button('Try again').click();
  await expect.element(button('Allow')).toBeEnabled();
});

test('a yes is taken back when later rows fail to load, but not when only their colours do', async () => {
  const diffs = new TextDiffs();
  const files = [diffs.add({ ...longEdit(2000), path: 'a.txt' })];
  const rows: LoadRows = async (query) => {
    if (query.rows) throw new Error('No worker.');
    const page = await diffs.rows({ ...query, patient: true });
    return { ...page, rows: page.rows.map((row) => ({ ...row, uncoloured: true })) };
  };
  await show([{ ...edit, preview: { kind: 'diff', files } }], undefined, { handlers: { 'diff.rows': rows } });
  await expect.poll(() => card().querySelector('ins')).not.toBeNull();
  await settled();
  expect(button('Allow').element().matches(':enabled')).toBe(true);
  card().querySelector('[data-cs-part=diff-viewport]').scrollTop = 2000;
  await expect.element(button('Allow')).toBeDisabled();
});

test.each(Object.keys(flows) as FlowName[])(
  '%s asks a second time for a yes that must be confirmed',
  async (flow) => {
    const choices = [{ decision: 'allow', confirm: true }, { decision: 'deny' }] as const;
    const client = await show([withTerms(sql, { choices: [...choices] })], <ApprovalCard flow={flow} />);
    await settled();
    await userEvent.keyboard('yy');
    await expect.element(button('Back')).toHaveFocus();
    expect(client.answers).toEqual([]);
    await settled();
    await userEvent.keyboard('y');
    expect(client.answers).toEqual([{ digest: sql.digest, decision: 'allow', confirmed: true }]);
  },
);

test('the question being read stays when an older call starts to wait', async () => {
  const client = await show([{ ...site, position: 2 }]);
  client.putCall({ ...npmTest, position: 1 });
  await expect.element(page.getByText('2 of 2 waiting')).toBeVisible();
  expect(card().dataset.callId).toBe(site.id);
});

test('a dialog stays for Esc, a click outside and the pill, and keeps Tab inside', async () => {
  const client = await show([sql], [<button key="outside" type="button" />, <ApprovalDialog key="dialog" />]);
  await settled();
  await userEvent.keyboard('{Escape}');
  await userEvent.click(document.querySelector('.cs-backdrop'), { position: { x: 5, y: 5 } });
  document.querySelector('[data-cs-layer]').dispatchEvent(new Event('cs-close'));
  await userEvent.keyboard('3{Tab}{Tab}{Tab}{Tab}{Tab}{Tab}{Tab}');
  expect(card().contains(document.activeElement)).toBe(true);
  expect(client.requests).toEqual([]);
});

test.each([
  [{ onEscape: 'deny' }, 'denied'],
  [{ onEscape: 'cancel' }, 'cancelled'],
] as const)('Esc in a dialog with %o leaves the call %s, and gives focus back', async (props, status) => {
  const client = await show(
    [],
    [
      <button key="send" type="button">
        Send
      </button>,
      <ApprovalDialog key="dialog" {...props} />,
    ],
  );
  await button('Send').click();
  client.putCall(sql);
  await settled();
  await userEvent.keyboard('{Escape}');
  expect(client.get(`call:${sql.id}`).status).toBe(status);
  await expect.element(button('Send')).toHaveFocus();
});
