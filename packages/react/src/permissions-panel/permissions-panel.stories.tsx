import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect, fn, screen, waitFor } from 'storybook/test';
import { Connected } from '../approval-card/stories/meta.fixtures.tsx';
import { PermissionsPanel } from './index.ts';
import { denied, permissionsClient, rules, tools } from './permissions-panel.fixtures.ts';

const meta = { title: 'PermissionsPanel', component: PermissionsPanel } satisfies Meta<
  typeof PermissionsPanel
>;
export default meta;
type Story = StoryObj<typeof meta>;

const connected =
  (...options: Parameters<typeof permissionsClient>): Story['render'] =>
  () => (
    <Connected to={() => permissionsClient(...options)}>
      <PermissionsPanel />
    </Connected>
  );

export const AddAndDelete: Story = {
  render: connected(),
  async play({ canvas, userEvent }) {
    await userEvent.type(await canvas.findByLabelText('Pattern'), 'git commit *{Enter}');
    await expect(await canvas.findByText('git commit *')).toBeVisible();
    await userEvent.click(canvas.getByRole('button', { description: /npm test/ }));
    await waitFor(() => expect(canvas.queryByText('npm test *')).toBeNull());
    await userEvent.click(canvas.getByRole('switch', { name: 'Guide of web_search' }));
    await waitFor(() => expect(canvas.getByRole('switch', { name: 'Guide of web_search' })).toBeChecked());
  },
};

/** The rule that decides is named, and marked in the list. */
export const TryACall: Story = {
  args: { rules: rules.slice(4), tools: tools.slice(1, 2), onCheck: fn(() => denied) },
  async play({ canvas, userEvent, args }) {
    await userEvent.type(canvas.getByLabelText('command'), 'git push origin main{Enter}');
    await expect((await canvas.findByText('Decides')).closest('li')).toHaveTextContent('git push *');
    await expect(args.onCheck).toHaveBeenCalledWith('run_command', { command: 'git push origin main' });
  },
};

export const SecondConfirmation: Story = {
  parameters: { docs: { story: { inline: false, height: '500px' } } },
  render: connected(),
  async play({ canvas, userEvent }) {
    await userEvent.selectOptions(await canvas.findByLabelText('Applies to'), 'Tool');
    await userEvent.selectOptions(canvas.getByLabelText('Holds in'), 'Every workspace');
    await userEvent.type(canvas.getByLabelText('Pattern'), 'run_command{Enter}');
    await expect(await screen.findByRole('alertdialog')).toHaveTextContent('every use of run_command');
  },
};

export const EmptyAndRefused: Story = {
  args: { rules: [], onAddRule: fn(() => Promise.reject(new Error('A * may stand only as the last word.'))) },
  async play({ canvas, userEvent }) {
    await userEvent.type(canvas.getByLabelText('Pattern'), 'git * push{Enter}');
    await expect(await canvas.findByRole('alert')).toHaveTextContent('last word');
    await expect(canvas.getByLabelText('Pattern')).toHaveValue('git * push');
  },
};

export const ManyRules: Story = {
  args: {
    rules: Array.from({ length: 1000 }, (_, n) => ({
      id: `${n}`,
      source: 'workspace',
      rule: { action: 'allow', command: `make target-${n}` },
    })),
  },
  async play({ canvas, userEvent }) {
    await userEvent.type(canvas.getByLabelText('Filter rules'), 't-999');
    await expect(canvas.getAllByRole('listitem')).toHaveLength(1);
  },
};

/** A viewer can look, and change nothing. */
export const Viewer: Story = {
  render: connected({ connection: { principal: { id: 'guest', roles: ['viewer'] } } }),
  async play({ canvas }) {
    await expect(await canvas.findByRole('switch', { name: 'read_file' })).toBeDisabled();
    await expect(canvas.queryByRole('button')).toBeNull();
  },
};
