import { TextDiffs } from '@countersign/diff/texts';
import type { Checkpoint, RewindPreview } from '@countersign/protocol';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect, fn, screen, userEvent, waitFor } from 'storybook/test';
import { Connected } from '../approval-card/stories/meta.fixtures.tsx';
import { createMemoryClient } from '../client/memory-client.ts';
import { RequestError } from '../client/request-error.ts';
import { RewindDialog, type RewindDialogProps } from './index.ts';

const diffs = new TextDiffs();
const files = [
  {
    path: 'src/cart.ts',
    before: 'export const total = round(sum(items));\n',
    after: 'export const total = sum(items);\n',
  },
  { path: 'src/round.ts', before: 'export const round = Math.round;\n', after: null },
  { path: 'docs/rounding.md', before: null, after: '# Rounding\n' },
].map((change) => diffs.add(change));

const preview: RewindPreview = {
  files,
  kept: [
    { path: 'src/models/user.ts', reason: 'changed' },
    { path: 'fixtures/orders.db', reason: 'too-large' },
  ],
  notCovered: { folders: ['node_modules', 'dist'], calls: [{ id: 'dev', summary: 'Run npm run dev' }] },
  conversation: { messages: 4, calls: 7 },
  digest: 'shown',
};
const checkpoints: Checkpoint[] = [
  {
    id: 'second',
    kind: 'message',
    label: 'Round the totals',
    position: 2,
    createdAt: Date.UTC(2026, 4, 12, 9, 30),
  },
];

const meta = {
  title: 'RewindDialog',
  component: RewindDialog,
  parameters: { docs: { story: { inline: false, height: '640px' } } },
  args: {
    ...{ open: true, checkpointId: 'first', preview, onClose: fn() },
    loadRows: (query) => diffs.rows(query),
    onRewind: fn<NonNullable<RewindDialogProps['onRewind']>>(() => ({ ...preview, undoId: 'undo' })),
  },
} satisfies Meta<RewindDialogProps>;
export default meta;
type Story = StoryObj<typeof meta>;

const shown = (text: string | RegExp): Promise<HTMLElement> => screen.findByText(text);
async function press(name: string, role = 'button'): Promise<void> {
  const control = await screen.findByRole(role, { name });
  await waitFor(() => expect(control).toBeEnabled());
  await userEvent.click(control);
}

export const Preview: Story = {
  async play() {
    await press('Changes to src/cart.ts');
    await press('docs/rounding.md', 'checkbox');
    await shown('2 files will change');
  },
};

export const Rewound: Story = {
  async play({ args }) {
    await press('src/round.ts', 'checkbox');
    await press('Rewind');
    await shown(/were put back/);
    await expect(args.onRewind).toHaveBeenCalledWith({
      checkpointId: 'first',
      files: true,
      conversation: true,
      keep: ['src/round.ts'],
      digest: 'shown',
    });
  },
};

export const ConversationUndone: Story = {
  async play({ args }) {
    await press('Conversation', 'radio');
    await press('Rewind');
    await press('Undo rewind');
    await shown('The rewind was undone.');
    await expect(args.onRewind).toHaveBeenLastCalledWith({
      checkpointId: 'undo',
      files: false,
      conversation: true,
    });
  },
};

export const OutOfDate: Story = {
  args: {
    defaultScope: 'files',
    onRewind: fn(() =>
      Promise.reject(new RequestError({ code: 'stale-preview', message: '', retryable: true })),
    ),
  },
  async play() {
    await press('Rewind');
    await shown(/nothing was rewound/);
  },
};

const picking =
  (list: Checkpoint[]): Story['render'] =>
  ({ open, onClose, loadRows }) => (
    <Connected
      to={() =>
        createMemoryClient({
          handlers: {
            'checkpoints.list': () => list,
            'rewind.preview': () => ({ ...preview, files: files.slice(0, 1), kept: [] }),
          },
        })
      }
    >
      <RewindDialog {...{ open, onClose, loadRows }} />
    </Connected>
  );

/** Inside a provider, the person can pick the checkpoint. */
export const PickACheckpoint: Story = {
  render: picking(checkpoints),
  play: async () => expect(await shown('1 file will change')).toBeVisible(),
};

export const NoCheckpoint: Story = {
  render: picking([]),
  async play() {
    await shown(/no checkpoint yet/);
    await expect(screen.getByRole('button', { name: 'Rewind' })).toBeDisabled();
  },
};
