import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundle } from '../support/bundle.ts';
import { fixture } from '../support/fixture.ts';
import { hostPage } from '../support/host-page.ts';

const built = await bundle(`
import '@countersign/react/styles.css';
import * as Kit from '@countersign/react';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

function Rewind() {
  const [open, setOpen] = useState(true);
  return <Kit.RewindDialog open={open} onClose={() => setOpen(false)} />;
}
const Calls = () => Kit.useTimeline().items.map(({ id }) => <Kit.ToolCallCard key={id} callId={id} />);
const Controls = () => <><Kit.ModeSwitch /><Kit.PanicButton /><Kit.FullAccessBanner /><Kit.PanicBanner /></>;
const Panel = { Calls, Rewind, Controls, ...Kit }[location.hash.slice(1)];
const root = document.getElementById('root');
createRoot(root).render(
  <Kit.CountersignProvider url="/countersign" token={root.dataset.token} sessionId="main"><Panel /></Kit.CountersignProvider>,
);`);

async function show(panel: string, options?: Parameters<typeof fixture>[0]) {
  const real = await fixture(options);
  const host = await hostPage(real.runtime, built, { csp: "default-src 'self'" });
  return { ...real, open: () => host.open(`/#${panel}`) };
}

const pixel =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

test('a call is asked, allowed, shown and undone on one card', async () => {
  const { session, read, open } = await show('Calls', { files: { 'a.txt': 'one\n' } });
  const { button, see, problems } = await open();
  const call = session.call('edit_file', { path: 'a.txt', old_string: 'one', new_string: 'two' });
  await button('Allow').click();
  expect((await call).status).toBe('done');
  await button(/Edit a\.txt.*Allowed by you/).click();
  await see('two');
  await button('Undo').click();
  await see('Undone');
  expect(read('a.txt')).toBe('one\n');
  expect(problems).toEqual([]);
});

test('the keyboard answers one card after another', async () => {
  const { session, open } = await show('Calls');
  const { page } = await open();
  // A yes is held back until the diff has been drawn.
  const ready = (id: string) =>
    page.locator(`[data-call-id=${id}][data-state=ready]:focus [data-primary]:enabled`).waitFor();
  const first = session.call('write_file', { path: 'a.txt', content: 'a' }, { callId: 'first' });
  await ready('first');
  const second = session.call('write_file', { path: 'b.txt', content: 'b' }, { callId: 'second' });
  await page.locator('[data-call-id=second][data-state=ready]').waitFor();
  await ready('first');
  await page.keyboard.press('y');
  await ready('second');
  await page.keyboard.press('n');
  expect([(await first).status, (await second).status]).toEqual(['done', 'denied']);
});

test('a card shows what ran after a person edited the input or chose hunks', async () => {
  const middle = 'same\n'.repeat(20);
  const { session, answer, open } = await show('Calls', { files: { 'a.txt': `x\n${middle}x\n` } });
  const command = session.call('run_command', { command: 'touch asked' });
  await answer({ input: { command: 'touch edited' } });
  await command;
  const edit = session.call('edit_file', {
    path: 'a.txt',
    old_string: 'x',
    new_string: 'y',
    replace_all: true,
  });
  await answer({ hunks: [1] });
  await edit;

  const { page, button } = await open();
  await button(/Input edited/).click();
  expect(await page.locator('[data-state=open]').innerText()).not.toContain('touch asked');
  await button(/1 hunk chosen/).click();
  await page.getByText('−1 / +1').waitFor();
});

test('a card streams output, cancels, and loads large results and images on opening', async () => {
  const files = { 'dot.png': Buffer.from(pixel, 'base64'), 'a.txt': '<b>needle</b>\u202e\n' };
  const { session, open } = await show('Calls', { files, rules: [{ action: 'allow', tool: 'run_command' }] });
  await session.call('run_command', { command: 'seq 1500; exit 3' });
  await session.call('view_image', { path: 'dot.png' });
  await session.call('search_codebase', { pattern: 'needle' });
  const { page, button, see, problems } = await open();

  const slow = session.call('run_command', { command: 'echo started; sleep 25' });
  await page.getByRole('log').getByText('started').waitFor();
  await button('Cancel').click();
  expect((await slow).status).toBe('cancelled');

  await button(/seq 1500.*Allowed by the app’s rule/).click();
  await see(/1499\s1500$/);
  await see('Exit code 3');
  await button(/dot\.png/).click();
  await page.locator('canvas[width="1"]').waitFor();
  await button(/needle/).click();
  await see('<b>needle</b>U+202E');
  expect(problems).toEqual([]);
});

test('rules are added, tried, confirmed and deleted, and tools switched', async () => {
  const { session, open } = await show('PermissionsPanel');
  const { page, button, see, problems } = await open();
  const verdict = async () => (await session.check('run_command', { command: 'make all' })).verdict;
  await page.getByLabel('command', { exact: true }).fill('make all');
  await button('Check').click();
  await see('Would ask');

  await page.getByLabel('Pattern').fill('make *');
  await button('Add').click();
  await page.getByRole('listitem').filter({ hasText: 'make *' }).getByText('Decides').waitFor();
  expect(await verdict()).toBe('allow');
  await button('Delete the rule').click();
  await see('Would ask');

  await page.getByLabel('Applies to').selectOption('Tool');
  await page.getByLabel('Holds in').selectOption('Every workspace');
  await page.getByLabel('Pattern').fill('run_command');
  await button('Add').click();
  await page.getByRole('alertdialog').waitFor();
  expect(await verdict()).toBe('ask');
  await button('Save the rule').click();
  await see('Would run');

  await page.getByRole('switch', { name: 'run_command', exact: true }).click();
  await see('Would be denied');
  expect(await verdict()).toBe('deny');
  expect(problems).toEqual([]);
});

test('the audit log stays current, filters, and exports past one page', async () => {
  const { session, open } = await show('AuditLog', { rules: [{ action: 'deny', command: 'rm *' }] });
  const many = Array.from({ length: 1001 }, (_, n) => ({ action: 'allow' as const, command: `make t${n}` }));
  await session.grant(many.slice(0, 500), 'session');
  await session.grant(many.slice(500), 'session');
  const { page, button, see, problems } = await open();
  await see('make t1000');
  await session.call('run_command', { command: 'rm x' });
  await see('rm x');
  await button('Older').click();
  await see('make t951');

  async function exported(name: string) {
    const [download] = await Promise.all([page.waitForEvent('download'), button(name).click()]);
    return readFileSync(await download.path(), 'utf8')
      .trimEnd()
      .split('\n');
  }
  expect(await exported('Export CSV')).toHaveLength(1 + 1002);
  await page.getByLabel('Verdict').selectOption('Denied');
  await expect.poll(() => page.getByRole('listitem').count()).toBe(1);
  expect((await exported('Export JSON Lines')).map((line) => JSON.parse(line).verdict)).toEqual(['deny']);
  expect(problems).toEqual([]);
});

test('a rewind leaves alone what changed after its preview, and is undone', async () => {
  const { session, workspace, read, write, open } = await show('Rewind', { mode: 'full-access' });
  await session.call('create_checkpoint', { label: 'Start' });
  for (const path of ['a.txt', 'b.txt', 'c.txt'])
    await session.call('write_file', { path, content: 'agent' });
  const { page, button, see, problems } = await open();
  await page.getByRole('checkbox', { name: 'c.txt' }).uncheck();
  write({ 'b.txt': 'mine' });
  await button('Rewind').click();
  await see('nothing was rewound');
  await see('Someone else has changed it since');
  await button('Rewind').click();
  await see('1 file was put back.');
  expect([existsSync(join(workspace, 'a.txt')), read('b.txt'), read('c.txt')]).toEqual([
    false,
    'mine',
    'agent',
  ]);

  await button('Undo rewind').click();
  await see('The rewind was undone.');
  expect([read('a.txt'), read('b.txt')]).toEqual(['agent', 'mine']);

  // Once the dialog is gone, the way back is the checkpoint that each rewind takes first.
  await page.reload();
  await see('1 file will change');
  expect(await page.locator('option:checked').textContent()).toContain('Before a rewind');
  await button('Rewind').click();
  await see('1 file was put back.');
  expect(existsSync(join(workspace, 'a.txt'))).toBe(false);
  expect(problems).toEqual([]);
});

test('full access is confirmed and turned off, and the panic keys stop a waiting call', async () => {
  const { session, question, open } = await show('Controls');
  const { page, button, see, problems } = await open();
  const verdict = async () => (await session.check('run_command', { command: 'make' })).verdict;
  await page.getByRole('radio', { name: 'Full access' }).click();
  await button('Turn on full access').click();
  await see('Full access is on.');
  expect(await verdict()).toBe('allow');
  await button('Turn off').click();
  await expect.poll(verdict).toBe('ask');

  const waiting = session.call('run_command', { command: 'make' });
  await question();
  await page.keyboard.press('Control+Shift+Period');
  expect((await waiting).status).toBe('cancelled');
  await see('You stopped everything.');
  await page.getByRole('alert').getByRole('button', { name: 'Resume' }).click();
  await button('Stop everything').waitFor();
  expect((await session.call('list_directory', {})).status).toBe('done');
  expect(problems).toEqual([]);
});
