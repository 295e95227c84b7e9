import type { Meta, StoryObj } from '@storybook/react-vite';
import type { ReactNode } from 'react';
import { expect, fn, screen, waitFor } from 'storybook/test';
import { Connected } from '../approval-card/stories/meta.fixtures.tsx';
import {
  createMemoryClient,
  type MemoryClientOptions,
  type RequestHandlers,
} from '../client/memory-client.ts';
import { FullAccessBanner, ModeSwitch, PanicBanner, PanicButton } from './index.ts';

const handlers: RequestHandlers = {
  'mode.set'({ mode }, client) {
    client.setState('mode', mode);
    return null;
  },
  'panic.set'({ stopped }, client) {
    client.setState('panic', stopped ? { by: { id: 'you' }, at: Date.now() } : null);
    return null;
  },
};

function Controls(options: MemoryClientOptions): ReactNode {
  return (
    <Connected to={() => createMemoryClient({ state: { mode: 'default' }, handlers, ...options })}>
      <div style={{ display: 'grid', gap: 8 }}>
        <div style={{ display: 'flex', flexWrap: 'wrap', justifyContent: 'space-between', gap: 8 }}>
          <ModeSwitch />
          <PanicButton />
        </div>
        <FullAccessBanner />
        <PanicBanner />
      </div>
    </Connected>
  );
}

const meta = {
  title: 'Session controls',
  render: (args) => <Controls {...args} />,
} satisfies Meta<MemoryClientOptions>;
export default meta;
type Story = StoryObj<MemoryClientOptions>;

export const FullAccess: Story = {
  args: { state: { mode: 'full-access' } },
  play: ({ canvas }) => expect(canvas.getByRole('alert')).toHaveTextContent('Full access is on.'),
};

export const TurnedOff: Story = {
  args: FullAccess.args,
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole('button', { name: 'Turn off' }));
    await waitFor(() => expect(canvas.getByRole('radio', { name: 'Ask' })).toBeChecked());
    await expect(canvas.queryByRole('alert')).toBeNull();
  },
};

export const SecondConfirmation: Story = {
  parameters: { docs: { story: { inline: false, height: '320px' } } },
  async play({ canvas, userEvent }) {
    const radio = canvas.getByRole('radio', { name: 'Full access' });
    await userEvent.click(radio);
    await screen.findByRole('alertdialog', { name: 'Turn on full access?' });
    await expect(radio).not.toBeChecked();
  },
};

/** A second press in a hurry does not resume. */
export const Stopped: Story = {
  async play({ canvas, userEvent }) {
    await userEvent.dblClick(canvas.getByRole('button', { name: 'Stop everything' }));
    await expect(await canvas.findByRole('alert')).toHaveTextContent('You stopped everything.');
  },
};

export const Offline: Story = {
  args: { connection: { status: 'offline' } },
  play: ({ canvas }) => expect(canvas.getByRole('button', { name: 'Stop everything' })).toBeDisabled(),
};

/** With no provider. This host's callback fails, and the banner says why. */
export const FromProps: Story = {
  render: () => (
    <FullAccessBanner
      mode="full-access"
      onModeChange={fn(() => Promise.reject(new Error('The server did not answer.')))}
    />
  ),
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole('button', { name: 'Turn off' }));
    await expect(await canvas.findByText('The server did not answer.')).toBeVisible();
  },
};
