import type { Meta, StoryObj } from '@storybook/react-vite';
import { type ReactNode, useState } from 'react';
import { expect } from 'storybook/test';
import { ApprovalCard, type Flow, type ToolPreviewProps } from '../../index.ts';
import { commit, questionOf, refund, site } from './calls.fixtures.ts';
import { cardMeta } from './meta.fixtures.tsx';
import './own-flow.stories.css';

/** Three cards made the way a host would make them. Each keeps the keyboard, the guards and the second confirmation. */
const meta = {
  ...cardMeta,
  title: 'Build your own flow',
  component: ApprovalCard,
} satisfies Meta<typeof ApprovalCard>;
export default meta;
type Story = StoryObj<typeof meta>;

interface Refund {
  order: string;
  amount: number;
  note: string;
}

function RefundPreview({ input, onInputChange }: ToolPreviewProps<Refund>): ReactNode {
  const [asked] = useState(input.amount);
  const [text, setText] = useState(asked.toFixed(2));
  const isValid = (amount: number): boolean => amount > 0 && amount <= asked;
  return (
    <div className="refund">
      <p>
        <strong>Order {input.order}</strong>
        <span>{input.note}</span>
      </p>
      <label>
        <span>Amount, up to ${asked.toFixed(2)}</span>
        <input
          inputMode="decimal"
          value={text}
          readOnly={!onInputChange}
          aria-invalid={!isValid(Number(text))}
          onChange={({ target }) => {
            const amount = Number(target.value);
            setText(target.value);
            onInputChange?.({ ...input, amount }, { invalid: !isValid(amount) });
          }}
        />
      </label>
    </div>
  );
}

const refundFlow: Flow = {
  choices: [
    { id: 'decline', label: 'Decline…', decision: 'deny', reason: true },
    { id: 'refund', label: 'Send refund', decision: 'allow', primary: true },
  ],
};

/** A preview of the host's own for one tool, with an amount that the approver can lower. */
export const RefundApproval: Story = {
  args: { approval: questionOf(refund), flow: refundFlow, previews: { refund_order: RefundPreview } },
  async play({ canvas, userEvent }) {
    const send = canvas.getByRole('button', { name: 'Send refund' });
    await userEvent.tripleClick(canvas.getByRole('textbox'));
    await userEvent.paste('900');
    await expect(send).toBeDisabled();
    await userEvent.tripleClick(canvas.getByRole('textbox'));
    await userEvent.paste('40.00');
    await expect(send).toBeEnabled();
  },
};

const terminalFlow: Flow = {
  escape: 'deny',
  choices: [
    { id: 'run', label: 'run', decision: 'allow', primary: true, key: 'r' },
    { id: 'trust', label: 'trust', decision: 'allow', remember: { scope: 'session' }, key: 't' },
    { id: 'skip', label: 'skip', decision: 'deny', key: 's' },
  ],
};

/** Nothing but the unstyled parts, the host's own classes and a few variables. */
export const RestyledFromParts: Story = {
  args: { approval: questionOf(commit), flow: terminalFlow },
  render: (args) => (
    <ApprovalCard.Root {...args} className="terminal" data-cs-theme="dark">
      <ApprovalCard.Because className="terminal-comment" />
      <ApprovalCard.Summary className="terminal-prompt" />
      <ApprovalCard.Preview />
      <ApprovalCard.Notices />
      <ApprovalCard.Rules className="terminal-comment" />
      <div className="terminal-keys">
        {terminalFlow.choices.map(({ id }) => (
          <ApprovalCard.Choice key={id} choice={id} />
        ))}
      </div>
    </ApprovalCard.Root>
  ),
};

const sheetFlow: Flow = {
  choices: [
    { id: 'once', label: 'Allow once', decision: 'allow', primary: true },
    { id: 'site', label: 'Always allow this site', decision: 'allow', remember: { scope: 'always' } },
    { id: 'no', label: 'Don’t allow', decision: 'deny' },
  ],
};

/** A compact sheet for a phone, with targets the size of a thumb. */
export const MobileSheet: Story = {
  args: { approval: questionOf(site), flow: sheetFlow },
  render: (args) => (
    <div className="phone">
      <ApprovalCard.Root {...args} className="cs sheet">
        <ApprovalCard.Summary className="sheet-title" />
        <ApprovalCard.Rules className="cs-muted" />
        <ApprovalCard.Preview className="sheet-preview" />
        <ApprovalCard.Notices />
        <ApprovalCard.Choice choice="once" className="cs-button" data-variant="primary" />
        <ApprovalCard.Choice choice="site" className="cs-button" />
        <ApprovalCard.Choice choice="no" className="cs-button" data-variant="ghost" />
      </ApprovalCard.Root>
    </div>
  ),
};
