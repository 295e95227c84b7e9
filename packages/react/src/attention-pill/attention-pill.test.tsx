import '../styles.css';
import { type ReactNode, StrictMode, useState } from 'react';
import { expect, it, onTestFinished, vi } from 'vitest';
import { page } from 'vitest/browser';
import { render } from 'vitest-browser-react';
import { ApprovalCard, ApprovalDialog } from '../approval-card/index.ts';
import { createMemoryClient } from '../client/memory-client.ts';
import { waitingCall } from '../client/waiting-call.ts';
import { Dialog } from '../primitives/dialog.tsx';
import { CountersignProvider } from '../provider/provider.tsx';
import { Conversation, history, message } from './conversation.fixtures.tsx';
import { AttentionPill } from './index.ts';

const frames = async () => {
  for (let count = 0; count < 3; count++) await new Promise(requestAnimationFrame);
};
const scroller = () => document.querySelector('section') as HTMLElement;
const fromEnd = () => Math.round(scroller().scrollHeight - scroller().clientHeight - scroller().scrollTop);
const pills = () => [...document.querySelectorAll('.cs-pill')].map((pill) => pill.textContent);
const focusedCall = () => (document.activeElement as HTMLElement).dataset.callId;
const question = (position: number) => waitingCall({ id: `call-${position}`, position });

async function scrollTo(top: number) {
  scroller().scrollTop = top;
  await frames();
}

/** A conversation that has grown past its frame while the reader was at the bottom. */
async function open(children: ReactNode = <Conversation />) {
  const client = createMemoryClient();
  await render(
    <StrictMode>
      <CountersignProvider client={client}>{children}</CountersignProvider>
    </StrictMode>,
  );
  await frames();
  for (const said of history(30)) client.putMessage(said);
  await frames();
  return client;
}

it('follows at the bottom, and holds the reader’s place anywhere else while output streams', async () => {
  const client = await open();
  client.putMessage(message(31, { streaming: true }));
  async function stream() {
    for (let line = 0; line < 4; line++) {
      client.live({ type: 'text', id: 'message-31', text: '\nmore' });
      await frames();
    }
  }
  await stream();
  expect(scroller().scrollTop).toBeGreaterThan(500);
  expect(fromEnd()).toBe(0);

  // Even a nudge, with output arriving before its scroll event.
  const place = scroller().scrollTop - 10;
  scroller().scrollTop = place;
  await stream();
  expect(scroller().scrollTop).toBe(place);
  expect(pills()).toEqual([]);

  for (const said of [message(31), message(31), message(32), message(33, { role: 'user' })])
    client.putMessage(said);
  await page.getByRole('button', { name: '2 new messages' }).click();
  client.putMessage(message(34));
  await frames();
  expect([fromEnd(), pills()]).toEqual([0, []]);
});

it('follows the page itself, and counts from props with no provider', async () => {
  const growing = (finished: number) => (
    <>
      <div style={{ height: finished * 2000 }} />
      <AttentionPill finished={finished} />
    </>
  );
  const { rerender } = await render(growing(0));
  await frames();
  await rerender(growing(1));
  await expect.poll(() => scrollY).toBeGreaterThan(500);
  window.scrollTo(0, 100);
  await frames();
  await rerender(growing(3));
  await frames();
  expect(scrollY).toBe(100);
  await page.getByRole('button', { name: '2 new messages' }).click();
  await expect.poll(() => scrollY).toBeGreaterThan(4500);
});

it('lets a card that arrives at the bottom take focus, with no pill', async () => {
  const client = await open();
  client.putCall(question(31));
  await expect.poll(focusedCall).toBe('call-31');
  expect(pills()).toEqual([]);
});

it('keeps the top of a card in place when the reader opens it at the bottom', async () => {
  const client = await open();
  const result = { status: 'done' as const, text: 'line\n'.repeat(14) };
  client.putCall({ ...question(31), approval: undefined, status: 'done', result });
  await frames();
  const place = scroller().scrollTop;
  await page.getByRole('button', { expanded: false }).click();
  await frames();
  expect(scroller().scrollTop).toBe(place);
  expect(fromEnd()).toBeGreaterThan(100);
});

it('brings back a card that was scrolled away, with focus', async () => {
  const client = await open();
  await scrollTo(0);
  client.putCall(question(15.5));
  await page.getByRole('button', { name: 'Approval pending' }).click();
  await expect.poll(focusedCall).toBe('call-15.5');
  await expect.poll(pills).toEqual([]);
});

function Covered(): ReactNode {
  const [shown, setShown] = useState(true);
  return (
    <>
      <Conversation />
      <Dialog open={shown} size="full" title="Settings" onClose={() => setShown(false)} />
    </>
  );
}

it('closes a layer that covers the card, and focuses the card', async () => {
  const client = await open(<Covered />);
  await expect.element(page.getByRole('dialog')).toBeVisible();
  client.putCall(question(31));
  await page.getByRole('button', { name: 'Approval pending' }).click();
  await expect.poll(focusedCall).toBe('call-31');
  expect(document.querySelector('[role=dialog]')).toBeNull();
});

it('stays away while an approval dialog covers the cards', async () => {
  const client = await open(
    <>
      <Conversation />
      <ApprovalDialog />
    </>,
  );
  await scrollTo(0);
  client.putCall(question(31));
  client.putCall(question(32));
  await expect.element(page.getByRole('dialog')).toBeVisible();
  await expect.poll(pills).toEqual([]);
});

function Windowed(): ReactNode {
  const [top, setTop] = useState(0);
  return (
    <section style={{ height: 300, overflowY: 'auto' }} onScroll={() => setTop(scroller().scrollTop)}>
      <div style={{ height: 4000, paddingTop: 2000 }}>
        {Math.abs(top - 2000) < 400 && <ApprovalCard autoFocus={false} />}
      </div>
      <AttentionPill following={false} onShow={() => scroller().scrollTo({ top: 2000 })} />
    </section>
  );
}

it('asks a virtualised list to draw the card, and waits for it', async () => {
  const client = await open(<Windowed />);
  client.putCall(question(31));
  await page.getByRole('button', { name: 'Approval pending' }).click();
  await expect.poll(focusedCall).toBe('call-31');
});

it('counts in the title and notifies only while the tab is hidden', async () => {
  // A headless browser neither hides a tab nor shows a notification.
  const raised: { body?: string; open: boolean }[] = [];
  vi.stubGlobal(
    'Notification',
    class {
      static permission = 'granted';
      body?: string;
      open = true;
      constructor(_title: string, { body }: NotificationOptions) {
        this.body = body;
        raised.push(this);
      }
      close() {
        this.open = false;
      }
    },
  );
  const hidden = vi.spyOn(document, 'hidden', 'get');
  onTestFinished(() => {
    hidden.mockRestore();
    vi.unstubAllGlobals();
  });
  function setHidden(value: boolean) {
    hidden.mockReturnValue(value);
    document.dispatchEvent(new Event('visibilitychange'));
  }
  document.title = 'Shop';
  const client = await open(<Conversation countInTitle notify />);
  setHidden(true);
  client.putCall({ ...question(31), summary: 'Refund $40' });
  await expect.poll(() => document.title).toBe('(1) Shop');
  await expect.poll(() => raised.filter(({ open }) => open).map(({ body }) => body)).toEqual(['Refund $40']);

  setHidden(false);
  await expect.poll(() => document.title).toBe('Shop');
  setHidden(true);
  await expect.poll(() => document.title).toBe('(1) Shop');
  expect(raised.filter(({ open }) => open)).toEqual([]);
});
