import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect, screen } from 'storybook/test';
import { ApprovalCard } from '../approval-card.tsx';
import { clientWith, commit, format, questionOf, test, trial, withTerms } from './calls.fixtures.ts';
import { Connected, cardMeta } from './meta.fixtures.tsx';
import { press, shown } from './play.fixtures.ts';

/** The standard flow offers every answer that the runtime accepts for the question. */
const meta = {
  ...cardMeta,
  title: 'ApprovalCard/Answers',
  component: ApprovalCard,
  // Each reaches its state by its play function, which a page of docs runs only in a frame.
  parameters: { docs: { story: { inline: false, height: '640px' } } },
} satisfies Meta<typeof ApprovalCard>;
export default meta;
type Story = StoryObj<typeof meta>;

const command = { approval: questionOf(test) };

export const SomeHunks: Story = {
  async play({ userEvent }) {
    const [first] = await screen.findAllByRole('checkbox');
    await userEvent.click(first as HTMLElement);
    await shown('Allow 2 of 3 hunks');
  },
};

/** Each item writes out the rules that it would add. */
export const Remembering: Story = {
  args: command,
  async play() {
    await press('More ways to say yes');
    await shown('Allow similar in every workspace');
  },
};

export const WaysToDeny: Story = {
  args: command,
  async play() {
    await press('More ways to say no');
    await shown('Deny and stop the turn');
  },
};

export const Reason: Story = {
  args: command,
  async play({ userEvent }) {
    await press('More ways to say no');
    await press('Deny with a reason…', 'menuitem');
    const field = await screen.findByRole('textbox');
    await expect(field).toHaveFocus();
    await userEvent.paste('Run only the tests of the user model.');
  },
};

export const NarrowTheRule: Story = {
  args: { approval: questionOf(commit) },
  async play() {
    await press('More ways to say yes');
    await press('Narrow the rule…', 'menuitem');
    await shown('Remember only this');
  },
};

export const SecondConfirmation: Story = {
  args: command,
  async play({ args }) {
    await press('More ways to say yes');
    await press('Always allow this tool', 'menuitem');
    await shown('Are you sure?');
    await expect(args.onAnswer).not.toHaveBeenCalled();
  },
};

export const EditedInput: Story = {
  args: {
    approval: { ...questionOf(test), input: { command: 'npm test -- --coverage', timeout_ms: 120_000 } },
  },
  async play({ userEvent }) {
    await press('Edit input');
    await userEvent.type(await screen.findByRole('textbox', { name: 'command' }), ' user');
  },
};

/** "Preview changes" runs the command on a throw-away overlay. Its changes can be applied with no second run. */
export const TrialRun: Story = {
  render: () => (
    <Connected
      to={() =>
        clientWith([format], {
          handlers: {
            'approvals.trial'(_, client) {
              client.putCall(withTerms(format, { trial }));
              return null;
            },
          },
        })
      }
    >
      <ApprovalCard autoFocus={false} />
    </Connected>
  ),
  async play() {
    await press('Preview changes');
    await shown('1 file would change');
    await shown(/Welcome back/);
  },
};

export const TrialRunThatFailed: Story = {
  args: {
    approval: {
      ...questionOf(format),
      trial: {
        ...trial,
        exitCode: null,
        files: [],
        output: 'Resolving biome…',
        incomplete: 'It ran out of time.',
      },
    },
  },
  play: () => shown('Did not finish'),
};
