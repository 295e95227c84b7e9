import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect, fn, waitFor } from 'storybook/test';
import { clientWith, refund } from '../approval-card/stories/calls.fixtures.ts';
import type { MemoryClient } from '../client/memory-client.ts';
import { CountersignProvider } from '../provider/provider.tsx';
import { Conversation, history, message } from './conversation.fixtures.tsx';
import { AttentionPill } from './index.ts';

const meta = {
  title: 'AttentionPill',
  component: AttentionPill,
  // The pills float over the window, so each story needs a window of its own.
  parameters: { docs: { story: { inline: false, height: '380px' } } },
  loaders: [() => ({ client: clientWith([], { messages: history(20) }) })],
  render: (args, { loaded }) => (
    <CountersignProvider client={loaded.client}>
      <Conversation {...args} />
    </CountersignProvider>
  ),
} satisfies Meta<typeof AttentionPill>;
export default meta;
type Story = StoryObj<typeof meta>;

export const NewMessages: Story = {
  async play({ canvas, loaded }) {
    await waitFor(() => expect(document.querySelector(':popover-open')).not.toBeNull());
    for (const position of [21, 22, 23]) (loaded.client as MemoryClient).putMessage(message(position));
    await canvas.findByRole('button', { name: '3 new messages' });
  },
};

export const ApprovalPending: Story = {
  async play({ canvas, loaded }) {
    (loaded.client as MemoryClient).putCall({ ...refund, position: 30 });
    await canvas.findByRole('button', { name: 'Approval pending' });
  },
};

/** A click scrolls to the card and focuses it. */
export const BackAtTheCard: Story = {
  // It would scroll the page of docs too.
  tags: ['!autodocs'],
  async play(context) {
    const { canvas, userEvent } = context;
    await ApprovalPending.play?.(context);
    await userEvent.click(canvas.getByRole('button', { name: 'Approval pending' }));
    await waitFor(() => expect(document.querySelector('[data-cs-approval]')).toHaveFocus());
  },
};

export const WithOtherSessions: Story = {
  args: { onOpenSession: fn() },
  async play(context) {
    const { canvas, userEvent, loaded, args } = context;
    await NewMessages.play?.(context);
    await ApprovalPending.play?.(context);
    (loaded.client as MemoryClient).putSession({
      id: 'release',
      workspace: '/shop',
      createdAt: 0,
      waiting: 2,
    });
    await userEvent.click(await canvas.findByRole('button', { name: '1 other session waits' }));
    await expect(args.onOpenSession).toHaveBeenCalledWith('release');
  },
};

/** With no provider, and no style but the page's. */
export const FromParts: Story = {
  args: { pending: ['first', 'second'], onShow: fn() },
  render: ({ pending, onShow }) => (
    <AttentionPill.Root pending={pending} onShow={onShow} className="host-look">
      <AttentionPill.Approvals />
      <AttentionPill.Messages />
    </AttentionPill.Root>
  ),
  async play({ canvas, userEvent, args }) {
    await userEvent.click(await canvas.findByRole('button', { name: '2 approvals pending' }));
    await expect(args.onShow).toHaveBeenCalledWith('first');
  },
};
