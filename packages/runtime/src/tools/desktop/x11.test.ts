import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PNG } from 'pngjs';
import { beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';

/** A red window that prints what reaches it, and turns green when it is clicked. */
const windowScript = `
fconfigure stdout -encoding utf-8 -buffering line
wm geometry . 400x300+0+0
. configure -background #ff0000
proc report {args} { puts [join $args] }
bind . <Button> { report button %b %X %Y; . configure -background #00ff00; update }
bind . <Double-Button-1> { report double %X %Y }
bind . <Control-Shift-Key-T> { report combo }
bind . <Key> { report text [binary encode hex [encoding convertto utf-8 %A]] }
bind . <Motion> { report motion %X %Y }
update
focus -force .
report ready
`;

let display: string;
let events: string[] = [];
const seen = (kind: string) => events.filter((event) => event.startsWith(kind));
const typed = () =>
  Buffer.from(
    seen('text')
      .map((event) => event.slice(5))
      .join(''),
    'hex',
  ).toString();

beforeAll(async () => {
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '800x600x24', '-nolisten', 'tcp']);
  display = `:${String(await once(server.stdout, 'data')).trim()}`;
  const window = spawn('wish', { env: { ...process.env, DISPLAY: display, LC_ALL: 'C.UTF-8' } });
  window.stdin.write(windowScript);
  await once(
    createInterface(window.stdout).on('line', (line) => events.push(line)),
    'line',
  );
  return () => void [window.kill(), server.kill()];
});

beforeEach(() => {
  events = [];
});

const desktop = (options = {}) => fixture({ desktop: { display }, mode: 'full-access', ...options });

test('the tools are off unless the host enables them', async () => {
  const { session } = await fixture({ mode: 'full-access' });
  expect((await session.call('desktop_wait', { ms: 0 })).error?.code).toBe('unknown-tool');
});

test('a click shows where it will land, waits for a yes, and the screenshot shows what it did', async () => {
  const { session, question, answer, workspace } = await desktop({
    mode: 'default',
    rules: [{ action: 'allow', tool: 'desktop_screenshot' }],
  });
  async function colour() {
    const { data, images } = await session.call('desktop_screenshot', {});
    const png = readFileSync(join(workspace, (data as { path: string }).path));
    expect(data).toMatchObject({
      path: expect.stringMatching(/^\.countersign\/screenshots\//),
      width: 800,
      height: 600,
    });
    expect(images).toEqual([{ mediaType: 'image/png', data: png.toString('base64') }]);
    return PNG.sync
      .read(png)
      .data.toString('hex', (800 * 10 + 10) * 4)
      .slice(0, 6);
  }

  const click = session.call('desktop_click', { x: 120, y: 80, button: 'right' });
  expect(await question()).toMatchObject({
    summary: 'Right-click at 120, 80',
    preview: {
      kind: 'screen',
      x: 120,
      y: 80,
      width: 800,
      height: 600,
      image: expect.stringContaining('jpeg;base64,/9j/'),
    },
  });
  expect(await colour()).toBe('ff0000');
  await answer();
  expect((await click).status).toBe('done');
  await expect.poll(() => seen('button')).toEqual(['button 3 120 80']);
  await expect.poll(colour).toBe('00ff00');
});

test('the window gets moves, double clicks, scrolls and combinations', async () => {
  const { session } = await desktop();
  await session.call('desktop_move', { x: 7, y: 9 });
  await session.call('desktop_double_click', { x: 30, y: 40 });
  await session.call('desktop_scroll', { x: 50, y: 60, deltaY: 240 });
  await session.call('desktop_scroll', { x: 50, y: 60, deltaY: -1 });
  await session.call('desktop_key', { combo: 'T+shift+Control' });
  await expect.poll(() => events).toContain('combo');
  expect(events).toEqual(expect.arrayContaining(['motion 7 9', 'double 30 40']));
  expect(seen('button')).toEqual(['button 1 30 40', 'button 5 50 60', 'button 5 50 60', 'button 4 50 60']);
});

test('text arrives literally, and two texts at once do not mix', async () => {
  const { session } = await desktop();
  const ascii = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
  const first = `--help $(id) ${ascii}\tÉé ñ € Привет 日本語 😀`;
  const second = 'key alt+F4\nexec id';
  await session.call('desktop_move', { x: 7, y: 9 });
  await Promise.all([first, second].map((text) => session.call('desktop_type', { text })));
  const entered = second.replace('\n', '\r');
  await expect.poll(typed).toBeOneOf([first + entered, entered + first]);
});

test('a panic stop ends typing, and blocks more until a person resumes', async () => {
  const { session, runtime } = await desktop();
  const typing = session.call('desktop_type', { text: 'x'.repeat(2000) });
  await expect.poll(typed).not.toBe('');
  await runtime.panic();
  expect((await typing).status).toBe('cancelled');
  expect((await session.call('desktop_type', { text: 'blocked' })).status).not.toBe('done');
  await runtime.resume();
  await session.call('desktop_type', { text: '.' });
  await expect.poll(typed).toMatch(/^x{1,1999}\.$/);
});

test.each([
  ['desktop_key', { combo: 'F4+Alt' }, 'blocked-keys'],
  ['desktop_click', { x: 800, y: 0 }, 'off-screen'],
  ['desktop_type', { text: 'x'.repeat(2001) }, 'invalid-input'],
  ['desktop_type', { text: 'a\x1b' }, 'invalid-input'],
  ['desktop_wait', { ms: 10_001 }, 'invalid-input'],
])('%s refuses what it must, even under full access (%#)', async (tool, input, code) => {
  const { session } = await desktop();
  expect((await session.call(tool, input)).error?.code).toBe(code);
});

test('a screenshot does not follow a link out of the workspace', async () => {
  const { session, workspace, root } = await desktop();
  symlinkSync(root, join(workspace, '.countersign'));
  expect((await session.call('desktop_screenshot', {})).error?.code).toBe('bad-path');
  expect(readdirSync(root)).not.toContain('screenshots');
});

test('a rule against writing holds for screenshots', async () => {
  const { session, workspace } = await desktop({ rules: [{ action: 'deny', path: '**', access: 'write' }] });
  expect((await session.call('desktop_screenshot', {})).text).toContain('A rule denies writing');
  expect(readdirSync(workspace)).toEqual([]);
});

test('a workspace gets 500 actions in 10 minutes, over all its sessions and runtimes', async () => {
  const { runtime, session, open } = await desktop();
  const results = await Promise.all(
    Array.from({ length: 500 }, () => session.call('desktop_wait', { ms: 0 })),
  );
  expect(results.filter(({ status }) => status === 'done')).toHaveLength(500);
  const other = await (await open()).runtime.openSession({ id: 'other' });
  expect((await other.call('desktop_move', { x: 1, y: 1 })).error).toMatchObject({
    code: 'rate-limited',
    retryable: true,
  });

  // To a second runtime, the jump of the clock would look like a lease that has run out.
  await runtime.close();
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 600_000);
  onTestFinished(() => later.mockRestore());
  expect((await other.call('desktop_move', { x: 1, y: 1 })).status).toBe('done');
});
