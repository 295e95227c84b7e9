import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect } from 'storybook/test';
import { ApprovalCard } from '../approval-card.tsx';
import { questionOf, test } from './calls.fixtures.ts';
import { cardMeta } from './meta.fixtures.tsx';

/** A flow is a list of choices. Pass one of these by name, or a list of your own. */
const meta = {
  ...cardMeta,
  title: 'ApprovalCard/Presets',
  component: ApprovalCard,
  args: { ...cardMeta.args, approval: questionOf(test) },
} satisfies Meta<typeof ApprovalCard>;
export default meta;
type Story = StoryObj<typeof meta>;

const offers =
  (...names: string[]): Story['play'] =>
  async ({ canvas, canvasElement }) => {
    const buttons = names.map((name) => canvas.getByRole('button', { name }));
    await expect([...canvasElement.querySelectorAll('[data-cs-choice]')]).toEqual(buttons);
  };

/** Deny also stops the turn. Allowing a high-risk tool for good asks a second time. */
export const Simple: Story = {
  args: { flow: 'simple' },
  play: offers('Deny', 'Always allow this tool', 'Allow'),
};

/** Esc cancels the call. */
export const Similar: Story = {
  args: { flow: 'similar' },
  play: offers('Yes', 'Yes, and similar in this session', 'No', 'No, and similar in this session'),
};

/** Esc denies. */
export const Escalating: Story = {
  args: { flow: 'escalating' },
  play: offers('This call', 'This tool, for the session', 'Everything, for the session', 'Deny'),
};

export const Scoped: Story = {
  args: { flow: 'scoped' },
  play: offers('Allow', 'For session', 'For workspace', 'Always', 'Deny'),
};
