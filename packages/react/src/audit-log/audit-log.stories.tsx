import type { AuditRow } from '@countersign/protocol';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect, fn, waitFor } from 'storybook/test';
import { Connected } from '../approval-card/stories/meta.fixtures.tsx';
import { createMemoryClient, type RequestHandlers } from '../client/memory-client.ts';
import { AuditLog } from './index.ts';

const hash = '9f2c41d07be3a8156c0e94d2f7ab3351e86d0c47a19b52fe3d74c8a06b1e5f93';
const recorded: Partial<AuditRow>[] = [
  { kind: 'outcome', summary: 'Run npm run build', tool: 'run_command', outcome: 'timed-out' },
  {
    summary: 'Run npm run build',
    tool: 'run_command',
    verdict: 'allow',
    wouldHaveBeen: 'ask',
    reason: 'Full access is on.',
  },
  { kind: 'mode', summary: 'Set the mode to full-access', by: 'you' },
  {
    summary: 'Run git push origin main',
    tool: 'run_command',
    verdict: 'deny',
    rule: { action: 'deny', command: 'git push *' },
    reason: 'A rule denies “git push *”.',
    outcome: 'denied',
    callId: 'call-7',
    digest: hash.slice(8),
  },
  { kind: 'outcome', summary: 'Run npm test', tool: 'run_command', outcome: 'done' },
  {
    kind: 'rule',
    summary: 'Add a rule (session)',
    rule: { action: 'allow', command: 'npm test *' },
    by: 'you',
  },
  { summary: 'Edit src/models/user.ts', tool: 'edit_file', verdict: 'allow', by: 'team-lead' },
  { summary: 'Read package.json', tool: 'read_file', verdict: 'allow', reason: 'It only looks.' },
];
const rows = recorded.map(
  (row, index): AuditRow => ({
    ...{ seq: recorded.length - index, time: Date.now() - index ** 6 * 1000, kind: 'decision' },
    ...{ sessionId: 'main', workspace: '/shop', summary: '', hash, ...row },
  }),
);

const list: RequestHandlers['audit.list'] = ({ verdict, text = '', before = Infinity, limit = 50 }) => {
  const found = rows.filter(
    (row) => row.seq < before && row.summary.includes(text) && (!verdict || row.verdict === verdict),
  );
  return { rows: found.slice(0, limit), next: found.length > limit ? found[limit - 1]?.seq : undefined };
};

const meta = {
  title: 'AuditLog',
  component: AuditLog,
  args: { onExport: fn() },
  render: (args) => (
    <Connected to={() => createMemoryClient({ handlers: { 'audit.list': list } })}>
      <AuditLog {...args} />
    </Connected>
  ),
} satisfies Meta<typeof AuditLog>;
export default meta;
type Story = StoryObj<typeof meta>;

export const Rows: Story = {
  async play({ canvas, userEvent }) {
    await userEvent.click(await canvas.findByText('Run git push origin main'));
    await expect(await canvas.findByText(hash)).toBeVisible();
  },
};

export const Filtered: Story = {
  async play({ canvas, userEvent, args }) {
    await userEvent.click(canvas.getByRole('button', { name: 'More filters' }));
    await userEvent.selectOptions(canvas.getByLabelText('Verdict'), 'Denied');
    await waitFor(() => expect(canvas.getAllByRole('listitem')).toHaveLength(1));
    await userEvent.click(canvas.getByRole('button', { name: 'Export CSV' }));
    await expect(args.onExport).toHaveBeenCalledWith('csv', { verdict: 'deny' });
  },
};

export const Paged: Story = {
  args: { pageSize: 3 },
  async play({ canvas, userEvent }) {
    await userEvent.click(await canvas.findByRole('button', { name: 'Older' }));
    await expect(await canvas.findByText('Run npm test')).toBeVisible();
    await expect(canvas.queryByText('Run npm run build')).toBeNull();
  },
};

/** With no provider, the host answers each query with a `page`. */
export const FromProps: Story = {
  args: { page: { rows: [] }, onQueryChange: fn() },
  render: (args) => <AuditLog {...args} />,
  async play({ canvas, userEvent, args }) {
    await expect(canvas.getByText('Nothing has been recorded yet.')).toBeVisible();
    await userEvent.type(canvas.getByLabelText('Search summaries'), 'rm');
    await expect(args.onQueryChange).toHaveBeenLastCalledWith({ text: 'rm', limit: 50 });
  },
};
