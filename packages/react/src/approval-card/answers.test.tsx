import { Profiler } from 'react';
import { expect, test, vi } from 'vitest';
import { page, userEvent } from 'vitest/browser';
import { render } from 'vitest-browser-react';
import { ApprovalCard } from './approval-card.tsx';
import { button, card, menuItem, settled, show } from './card.fixtures.tsx';
import type { ToolPreviewProps } from './card-state.ts';
import {
  edit,
  format,
  test as npmTest,
  questionOf,
  refund,
  site,
  sql,
  trial,
  withTerms,
} from './stories/calls.fixtures.ts';

test('a no carries its reason, and can stop the turn', async () => {
  const client = await show([npmTest]);
  await button('More ways to say no').click();
  await menuItem('Deny with a reason…').click();
  await expect.element(page.getByRole('textbox')).toHaveFocus();
  await userEvent.keyboard('not yet');
  await page.getByRole('checkbox').click();
  await button('Deny').click();
  expect(client.answers).toEqual([
    { digest: npmTest.digest, decision: 'deny', reason: 'not yet', stop: true },
  ]);
});

test('a rule on edits says which workspaces it reaches', async () => {
  await show([edit]);
  await expect.element(page.getByRole('button', { name: /^Allow edits in this workspace/ })).toBeVisible();
  await button('More ways to say yes').click();
  await expect
    .element(page.getByRole('menuitem', { name: /in every workspace/ }))
    .toHaveAccessibleDescription(/edits in any workspace/);
});

test('full access needs a second confirmation, which a second Enter does not give', async () => {
  const client = await show([npmTest], <ApprovalCard flow="escalating" />);
  await settled();
  await userEvent.keyboard('3{Enter}');
  await expect.element(button('Back')).toHaveFocus();
  await userEvent.keyboard('{Enter}');
  await expect.element(button('Everything, for the session')).toHaveFocus();
  await button('Everything, for the session').click();
  expect(client.answers).toEqual([]);
  await button('Confirm').click();
  expect(client.answers).toMatchObject([
    { remember: { scope: 'session', match: 'everything' }, confirmed: true },
  ]);
});

test('a large input is fetched to be edited, and what is not edited keeps every character', async () => {
  const input = { path: 'a.txt', content: 'one\r\ntwo\u200B', limit: 3 };
  const client = await show([{ ...sql, input: undefined, partial: true }], undefined, {
    handlers: { 'calls.get': () => ({ ...sql, input }) },
  });
  await button('Edit input').click();
  await expect.element(page.getByRole('textbox', { name: /^content/ })).toHaveValue('"one\\r\\ntwo\\u200b"');
  await page.getByRole('textbox', { name: /^limit/ }).fill('{');
  await expect.element(button('Allow edited')).toBeDisabled();
  await page.getByRole('textbox', { name: /^limit/ }).fill('4');
  await button('Allow edited').click();
  expect(client.answers[0].input).toEqual({ ...input, limit: 4 });
});

test('some hunks of a trial run are applied, and then the command itself cannot be run', async () => {
  const client = await show([withTerms(format, { trial })]);
  await page.getByRole('checkbox').nth(1).click();
  await expect.element(button('Run it')).toBeDisabled();
  await expect.element(button('Edit input')).toBeDisabled();
  await button('Apply 2 of 3 hunks').click();
  expect(client.answers).toEqual([
    { digest: format.digest, decision: 'allow', trial: trial.id, hunks: [0, 2] },
  ]);
});

const Halve = ({ input, onInputChange }: ToolPreviewProps<{ amount: number }>) => (
  <button type="button" onClick={() => onInputChange({ amount: input.amount / 2 })}>
    Halve
  </button>
);

test("a host's preview edits the input with no server, and the card answers once", async () => {
  const onAnswer = vi.fn();
  const approval = questionOf(refund);
  await render(<ApprovalCard approval={approval} onAnswer={onAnswer} previews={{ refund_order: Halve }} />);
  await button('Halve').click();
  await button('Allow edited').click();
  await expect.element(button('Deny')).toBeDisabled();
  expect(onAnswer.mock.calls).toEqual([
    [{ digest: refund.digest, decision: 'allow', input: { amount: 42.25 } }, approval],
  ]);
});

test('a long exact command is not repeated in its rule, but a long pattern is written in full', async () => {
  const long = `node ${'x'.repeat(100)}`;
  const rules = [long, `${long} *`].map((command) => ({ action: 'allow' as const, command }));
  await show([
    withTerms(npmTest, {
      choices: [{ decision: 'allow', remember: { scope: 'session', match: 'similar' }, rules }],
    }),
  ]);
  expect(card().querySelector('[data-cs-part=rules]').textContent).toBe(
    `Remembering allows exactly the command above that starts ${long.slice(0, 30)}…, ${long} *`,
  );
});

test('someone who has joined a quorum can still deny, but not allow again', async () => {
  await show([withTerms(sql, { quorum: { needed: 2, agreed: [{ id: 'you' }] } })]);
  await expect.element(page.getByText(/It waits for someone else/)).toBeVisible();
  expect(['Allow', 'Deny'].map((name) => button(name).element().matches(':disabled'))).toEqual([true, false]);
});

test.each([
  [{ status: 'expired', result: { status: 'expired', text: '' } }, 'Expired unanswered'],
  [{ status: 'cancelled', result: { status: 'cancelled', text: '' } }, 'Withdrawn'],
  [{ status: 'running', decision: { verdict: 'allow', at: 0 } }, 'Allowed by a rule'],
  [{ status: 'denied', decision: { verdict: 'deny', by: { id: 'ops' }, at: 0 } }, 'Denied by ops'],
] as const)('a question that ends elsewhere says how: %#', async (end, words) => {
  const client = await show([site], <ApprovalCard callId={site.id} />);
  client.putCall({ ...site, approval: undefined, ...end });
  await expect.element(page.getByRole('status')).toHaveTextContent(`${words} ${site.summary}`);
  expect(card()).toBeNull();
});

test('a new question is announced, and the card does not re-render for output or messages', async () => {
  const onRender = vi.fn();
  const client = await show(
    [site],
    <Profiler id="card" onRender={onRender}>
      <ApprovalCard />
    </Profiler>,
  );
  await expect.element(page.getByRole('alert')).toHaveTextContent(`Approval needed: ${site.summary}`);
  await settled();
  onRender.mockClear();
  client.putCall({ ...sql, status: 'running', approval: undefined });
  client.live({ type: 'output', id: sql.id, text: 'row' });
  client.putMessage({ id: 'reply', role: 'assistant', text: 'Working', position: 99 });
  await new Promise(requestAnimationFrame);
  expect(onRender).not.toHaveBeenCalled();
});

test('a part outside its root names the root, and a card with no source says what it needs', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {});
  await expect(render(<ApprovalCard.Summary />)).rejects.toThrow('must be inside ApprovalCard.Root');
  await expect(render(<ApprovalCard />)).rejects.toThrow('inside a CountersignProvider, or be given');
  vi.restoreAllMocks();
});
