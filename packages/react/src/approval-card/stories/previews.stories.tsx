import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect } from 'storybook/test';
import { ApprovalCard } from '../approval-card.tsx';
import * as calls from './calls.fixtures.ts';
import { cardMeta } from './meta.fixtures.tsx';
import { press, shown } from './play.fixtures.ts';

/** The runtime builds each preview from the call itself, never from the model's words. */
const meta = { ...cardMeta, title: 'ApprovalCard/Previews', component: ApprovalCard } satisfies Meta<
  typeof ApprovalCard
>;
export default meta;
type Story = StoryObj<typeof meta>;

const { questionOf } = calls;

export const Edit: Story = { play: () => shown(/Welcome back/) };

export const NewFile: Story = {
  args: { approval: questionOf(calls.create) },
  play: () => shown(/more characters/),
};

export const SeveralFiles: Story = {
  args: { approval: questionOf(calls.patch) },
  play: () => shown(/retries/),
};

export const Command: Story = { args: { approval: questionOf(calls.test) } };

/** Each part is explained, and the parts that need a yes are marked. */
export const CommandWithParts: Story = { args: { approval: questionOf(calls.commit) } };

export const HighRisk: Story = { args: { approval: questionOf(calls.forcePush) } };

/** Nothing that will run is out of reach. */
export const LongCommand: Story = {
  args: { approval: questionOf(calls.longScript) },
  async play({ canvasElement }) {
    await expect(canvasElement).not.toHaveTextContent('icon-59');
    await press('1,716 more characters, 44 lines');
    await expect(canvasElement).toHaveTextContent('icon-59');
    await press('Show less');
  },
};

/** Markup stays text. Invisible, control and direction-changing characters are shown by their codes. */
export const HiddenCharacters: Story = {
  args: { approval: questionOf(calls.disguised) },
  play: () => shown('U+202E'),
};

export const Site: Story = { args: { approval: questionOf(calls.site) } };

export const Sql: Story = { name: 'SQL', args: { approval: questionOf(calls.sql) } };

export const Fields: Story = { args: { approval: questionOf(calls.fields) } };

export const Plan: Story = { args: { approval: questionOf(calls.plan) } };

export const Screen: Story = { args: { approval: questionOf(calls.click) } };

export const Details: Story = {
  args: { approval: questionOf(calls.site) },
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByText('Details'));
    await shown(/"url"/);
  },
};
