import type { Meta } from '@storybook/react-vite';
import { type ReactNode, useState } from 'react';
import { fn } from 'storybook/test';
import type { Client } from '../../client/client.ts';
import { CountersignProvider } from '../../provider/provider.tsx';
import type { ApprovalCard } from '../approval-card.tsx';
import { flows } from '../flow.ts';
import { edit, loadRows, questionOf } from './calls.fixtures.ts';

/** What every page of the card's stories shares: it runs from props, which the controls change. */
export const cardMeta = {
  args: {
    approval: questionOf(edit),
    flow: 'standard',
    onAnswer: fn(),
    onCancel: fn(),
    onTrial: fn(),
    loadRows,
    autoFocus: false,
  },
  argTypes: {
    approval: { table: { type: { summary: 'Approval' } } },
    callId: { control: false },
    flow: { control: 'select', options: Object.keys(flows) },
    onEscape: { control: 'inline-radio', options: [undefined, 'deny', 'cancel'] },
    unavailable: { control: 'text' },
    loadRows: { control: false },
  },
} satisfies Meta<typeof ApprovalCard>;

export function Connected({ to, children }: { to(): Client; children: ReactNode }): ReactNode {
  const [client] = useState(to);
  return <CountersignProvider client={client}>{children}</CountersignProvider>;
}
