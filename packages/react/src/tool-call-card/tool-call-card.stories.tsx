import type { Call } from '@countersign/protocol';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect, fn, waitFor } from 'storybook/test';
import { clientWith, edit, loadRows, refund, test } from '../approval-card/stories/calls.fixtures.ts';
import { Connected } from '../approval-card/stories/meta.fixtures.tsx';
import { StringsProvider } from '../strings/strings.tsx';
import { ToolCallCard } from './index.ts';
import * as calls from './tool-call-card.fixtures.ts';

const { byRule, byYou, ended, failing } = calls;
const meta = {
  title: 'ToolCallCard',
  component: ToolCallCard,
  args: { call: calls.passed, userId: 'you', loadRows, onCancel: fn() },
  argTypes: { loadRows: { control: false } },
} satisfies Meta<typeof ToolCallCard>;
export default meta;
type Story = StoryObj<typeof meta>;

const list =
  (...shown: Call[]): Story['render'] =>
  (args) => (
    <div style={{ display: 'grid', gap: 6 }}>
      {shown.map((call, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the examples share ids, and never move
        <ToolCallCard key={index} {...args} call={call} />
      ))}
    </div>
  );

const opened = (call: Call, text: string | RegExp): Story => ({
  args: { call },
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole('button', { expanded: false }));
    await expect((await canvas.findAllByText(text))[0]).toBeVisible();
  },
});

export const EveryStatus: Story = {
  render: list(
    { ...calls.running, status: 'planning', summary: undefined, phrase: undefined, decision: undefined },
    test,
    calls.running,
    calls.passed,
    calls.exited,
    ended(edit, 'failed', failing('src/models/user.ts changed after it was read. Read it again.')),
    ended(
      test,
      'denied',
      {},
      { decision: { ...byYou, verdict: 'deny', reason: 'Only run the cart tests.' } },
    ),
    ended(test, 'cancelled', failing('The call was cancelled.')),
    ended(test, 'timed-out', failing('It did not end within 30 s.')),
    ended(edit, 'expired', {}, { decision: { verdict: 'deny', at: 0 } }),
    ended(refund, 'unknown'),
  ),
  async play({ canvas }) {
    await expect(canvas.getByText('“Only run the cart tests.”')).toBeVisible();
    await expect(canvas.getAllByRole('button', { name: 'Cancel' })).toHaveLength(3);
  },
};

export const WhoDecided: Story = {
  render: list(
    calls.passed,
    { ...calls.passed, decision: { ...byYou, by: { id: 'lead', name: 'Team lead' }, edited: true } },
    ...(['session', 'workspace', 'host'] as const).map((source) => ({
      ...calls.passed,
      decision: byRule(source),
    })),
    { ...calls.passed, decision: calls.byStep('fullAccess', 'Full access is on.') },
    { ...calls.searched, subagent: { name: 'explorer', runId: 'run' } },
    ended(
      edit,
      'denied',
      {},
      {
        decision: {
          verdict: 'deny',
          at: 0,
          because: calls.because('denyRule', 'A rule denies writing “src/models/**”.', { source: 'host' }),
        },
      },
    ),
  ),
  async play({ canvas }) {
    for (const who of [
      'you',
      'Team lead',
      'a session rule',
      'a saved rule',
      'the app’s rule',
      'full access',
    ]) {
      await expect(canvas.getByText(`Allowed by ${who}`)).toBeVisible();
    }
    await expect(canvas.getByText('Denied by the app’s rule')).toBeVisible();
  },
};

/** Output opens the card. */
export const Running: Story = {
  args: { call: calls.running, output: calls.testOutput },
  async play({ canvas, userEvent, args }) {
    await expect(canvas.getByRole('log')).toHaveTextContent('cart.test.ts');
    await userEvent.click(canvas.getByRole('button', { name: 'Cancel' }));
    await expect(args.onCancel).toHaveBeenCalledWith(calls.running);
  },
};

/** While the call waits, the approval card stands in its place. */
export const Waiting: Story = {
  render: () => (
    <Connected to={() => clientWith([refund])}>
      <ToolCallCard callId={refund.id} />
    </Connected>
  ),
  play: ({ canvas }) => expect(canvas.getByRole('button', { name: /^Allow$/ })).toBeVisible(),
};

export const Command: Story = opened(calls.exited, /expected 40.005/);
/** The diff is of what was written: the hunks that were left out are not in it. */
export const ChosenHunks: Story = opened(
  { ...calls.edited, decision: { ...byYou, hunks: [0, 2, 3] } },
  /interface/,
);
export const SearchMatches: Story = opened(calls.searched, '3 matches · 2 left out, which may not be read');
export const Listing: Story = opened(calls.listed, 'routes/');
export const Table: Story = opened(calls.queried, 'Linden Café');
export const WebSearch: Story = opened(calls.webSearched, 'Store money as integers');
export const PlainText: Story = opened(calls.read, /"shop"/);

export const LongListing: Story = {
  args: { call: calls.found, defaultOpen: true },
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole('button', { name: 'Show 30 more' }));
    await expect(canvas.getAllByRole('listitem')).toHaveLength(130);
  },
};

export const Picture: Story = {
  args: { call: calls.viewed, defaultOpen: true },
  play: ({ canvas }) =>
    waitFor(() => expect(canvas.getByRole('img', { name: /^Image/ })).toHaveAttribute('width', '320')),
};

export const Undo: Story = {
  args: {
    call: calls.edited,
    onUndo: fn(() => ({ files: [], kept: [{ path: 'src/models/user.ts', reason: 'changed' as const }] })),
  },
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole('button', { name: 'Undo' }));
    await expect(await canvas.findByText('Someone else has changed it since')).toBeVisible();
  },
};

/** `views` draws the results of a host's own tools. */
export const OwnView: Story = {
  ...opened(ended(refund, 'done', { data: { reference: 'RF-2291' } }), 'RF-2291'),
  render: (args) => (
    <ToolCallCard
      {...args}
      views={{
        [refund.tool]: ({ call }) => (
          <span>
            Refunded, with the reference <b>{Object(call.result?.data).reference}</b>
          </span>
        ),
      }}
    />
  ),
};

export const RightToLeft: Story = {
  render: (args) => (
    <div dir="rtl" lang="ar">
      <StringsProvider
        locale="ar"
        strings={{
          'command.run': 'تشغيل {command}',
          'toolCallCard.allow.you': 'سمحتَ به',
          'toolCallCard.exitCode': 'رمز الخروج {code}',
          'toolCallCard.input': 'مدخلات {tool}',
        }}
      >
        <ToolCallCard {...args} defaultOpen />
      </StringsProvider>
    </div>
  ),
  play: ({ canvas }) => expect(canvas.getByText('سمحتَ به')).toBeVisible(),
};

export const FromParts: Story = {
  ...opened(calls.read, /"shop"/),
  render: (args) => (
    <ToolCallCard.Root {...args} className="host-look">
      <ToolCallCard.Summary /> <ToolCallCard.Trigger>Details</ToolCallCard.Trigger>
      <ToolCallCard.Content>
        <ToolCallCard.Result />
      </ToolCallCard.Content>
    </ToolCallCard.Root>
  ),
};
