import type { PlanStep } from '@countersign/protocol';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect } from 'storybook/test';
import { createMemoryClient } from '../client/memory-client.ts';
import { CountersignProvider } from '../provider/provider.tsx';
import { PlanView } from './index.ts';

const steps: PlanStep[] = [
  { step: 'Find every place that rounds an amount', status: 'completed' },
  { step: 'Write a failing test for half a cent', status: 'completed' },
  { step: 'Keep amounts as whole cents in the cart and in refunds', status: 'in_progress' },
  { step: 'Run the tests', status: 'pending' },
];

const meta = { title: 'PlanView', component: PlanView, args: { steps } } satisfies Meta<typeof PlanView>;
export default meta;
type Story = StoryObj<typeof meta>;

export const InProgress: Story = {
  play: ({ canvas }) =>
    expect(canvas.getByRole('listitem', { current: 'step' })).toHaveTextContent('whole cents'),
};

/** Closed, it still shows the step in progress. */
export const Closed: Story = {
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole('button'));
    await expect(canvas.queryByRole('list')).toBeNull();
    await expect(canvas.getByRole('button')).toHaveTextContent('whole cents');
  },
};

export const Connected: Story = {
  loaders: [() => ({ client: createMemoryClient() })],
  render: (_, { loaded }) => (
    <CountersignProvider client={loaded.client}>
      <PlanView />
    </CountersignProvider>
  ),
  async play({ canvas, loaded }) {
    await expect(canvas.queryByRole('button')).toBeNull();
    loaded.client.setState(
      'plan',
      steps.map(({ step }) => ({ step, status: 'completed' })),
    );
    await expect(await canvas.findByText('4 of 4 done')).toBeVisible();
  },
};
