import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect, screen } from 'storybook/test';
import { ApprovalDialog } from '../approval-dialog.tsx';
import { clientWith, commit, edit, forcePush, questionOf } from './calls.fixtures.ts';
import { Connected, cardMeta } from './meta.fixtures.tsx';
import { shown } from './play.fixtures.ts';

/** The same card over the window, with the same props. Esc and a click outside do nothing unless you say so. */
const meta = {
  ...cardMeta,
  title: 'ApprovalDialog',
  component: ApprovalDialog,
  args: { ...cardMeta.args, autoFocus: true },
  parameters: { docs: { story: { inline: false, height: '560px' } } },
} satisfies Meta<typeof ApprovalDialog>;
export default meta;
type Story = StoryObj<typeof meta>;

export const Queue: Story = {
  render: ({ flow }) => (
    <Connected to={() => clientWith([edit, commit])}>
      <ApprovalDialog flow={flow} />
    </Connected>
  ),
  async play({ userEvent }) {
    await shown(/Welcome back/);
    await userEvent.keyboard('{Escape}');
    await expect(screen.getByRole('dialog')).toHaveTextContent('1 of 2 waiting');
  },
};

export const EscapeDenies: Story = {
  args: { approval: questionOf(forcePush), flow: 'simple', onEscape: 'deny' },
  play: () => shown('High risk'),
};
