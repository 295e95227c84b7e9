import type { Meta, StoryObj } from '@storybook/react-vite';
import { type ReactNode, useEffect, useState } from 'react';
import { expect, fn, waitFor, within } from 'storybook/test';
import { createMemoryClient } from '../client/memory-client.ts';
import { CountersignProvider } from '../provider/provider.tsx';
import { diagram, pricing } from './artifact-panel.fixtures.ts';
import { ArtifactPanel, type ArtifactPanelProps, useArtifactPanel } from './index.ts';

const meta = {
  title: 'ArtifactPanel',
  component: ArtifactPanel,
  args: { artifacts: [pricing], style: { height: 520 } },
  // A sandboxed frame lets no checker in, and what it shows is the agent's.
  parameters: { a11y: { options: { iframes: false } } },
} satisfies Meta<typeof ArtifactPanel>;
export default meta;

type Story = StoryObj<ArtifactPanelProps>;

export const Preview: Story = {
  async play({ canvas }) {
    await expect(await canvas.findByTitle('Preview of Pricing card')).toHaveAttribute('sandbox', '');
  },
};

export const Code: Story = {
  async play({ canvas, userEvent, globals }) {
    await userEvent.click(canvas.getByRole('tab', { name: 'Preview' }));
    await userEvent.keyboard(globals.direction === 'rtl' ? '{ArrowLeft}' : '{ArrowRight}');
    await waitFor(() =>
      expect(canvas.getByRole('tabpanel', { name: 'Code' })).toHaveTextContent('<!doctype html>'),
    );
  },
};

export const Versions: Story = {
  args: { defaultTab: 'versions', onRestore: fn() },
  async play({ canvas, userEvent, args }) {
    await userEvent.click(canvas.getByRole('button', { name: /^Version 2/ }));
    await userEvent.selectOptions(canvas.getByLabelText('Compare with'), 'Version 3');
    await waitFor(() => expect(canvas.getByRole('tabpanel')).toHaveTextContent('$24'));
    await userEvent.click(canvas.getByRole('button', { name: 'Restore' }));
    await expect(args.onRestore).toHaveBeenCalledWith('pricing', 2);
  },
};

export const SeveralArtifacts: Story = {
  args: { artifacts: [diagram, pricing] },
  async play({ canvas, userEvent }) {
    await userEvent.selectOptions(canvas.getByLabelText('Artifact'), 'flow');
    await expect(canvas.getByText(/previewed by the runtime/)).toBeVisible();
  },
};

export const FullScreen: Story = {
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole('button', { name: 'Full screen' }));
    const dialog = await within(document.body).findByRole('dialog', { name: 'Pricing card' });
    await expect(await within(dialog).findByTitle('Preview of Pricing card')).toBeVisible();
  },
};

function FailsAtOnce(): ReactNode {
  const { error, reportError } = useArtifactPanel();
  useEffect(() => {
    if (!error)
      reportError({ message: "TypeError: Cannot read properties of undefined (reading 'map')", line: 12 });
  });
  return null;
}

/** The styled panel takes children too. This one stands in for a preview that throws. */
export const RunTimeError: Story = {
  args: { onSendError: fn(), children: <FailsAtOnce /> },
  async play({ canvas, userEvent, args }) {
    await userEvent.click(await canvas.findByRole('button', { name: 'Send to the agent' }));
    await expect(args.onSendError).toHaveBeenCalledWith(
      expect.stringContaining('Error on line 12: TypeError'),
      expect.objectContaining({ id: 'pricing', version: 3, line: 12 }),
    );
  },
};

function Session(): ReactNode {
  const [{ client, create }] = useState(() => {
    let made = [diagram];
    const client = createMemoryClient({
      handlers: {
        'artifacts.list': () => made,
        'artifacts.read': () => ({ content: '' }),
      },
    });
    function create(): void {
      made = [diagram, pricing];
      client.setState('artifact:pricing', { version: 3 });
    }
    return { client, create };
  });
  return (
    <CountersignProvider client={client}>
      <p className="cs">
        <button type="button" className="cs-button" onClick={create}>
          Let the agent create one
        </button>
      </p>
      <ArtifactPanel />
    </CountersignProvider>
  );
}

export const OpensOnCreation: Story = {
  render: () => <Session />,
  async play({ canvas, userEvent }) {
    await userEvent.click(await canvas.findByRole('button', { name: 'Close the artifact' }));
    await expect(canvas.queryByRole('region')).toBeNull();
    await userEvent.click(canvas.getByRole('button', { name: 'Let the agent create one' }));
    await expect(await canvas.findByRole('region', { name: 'Artifact: Pricing card' })).toBeVisible();
  },
};

export const Parts: Story = {
  render: ({ artifacts }) => (
    <ArtifactPanel.Root artifacts={artifacts} className="host-look">
      <ArtifactPanel.Title />
      <ArtifactPanel.Tabs>
        <ArtifactPanel.Tab value="preview">Live</ArtifactPanel.Tab>
        <ArtifactPanel.Tab value="code" />
      </ArtifactPanel.Tabs>
      <ArtifactPanel.Preview />
      <ArtifactPanel.Code />
      <ArtifactPanel.Download>Save a copy</ArtifactPanel.Download>
    </ArtifactPanel.Root>
  ),
  async play({ canvas }) {
    await expect(canvas.getByRole('tabpanel', { name: 'Live' })).toBeVisible();
    await expect(canvas.getByRole('button', { name: 'Save a copy' })).toBeEnabled();
  },
};
