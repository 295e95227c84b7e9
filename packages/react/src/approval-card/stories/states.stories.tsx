import type { Meta, StoryObj } from '@storybook/react-vite';
import { fn } from 'storybook/test';
import { ApprovalCard } from '../approval-card.tsx';
import { clientWith, delegated, edit, questionOf, site, sql, test, withTerms } from './calls.fixtures.ts';
import { Connected, cardMeta } from './meta.fixtures.tsx';
import { press, shown } from './play.fixtures.ts';

const meta = { ...cardMeta, title: 'ApprovalCard/States', component: ApprovalCard } satisfies Meta<
  typeof ApprovalCard
>;
export default meta;
type Story = StoryObj<typeof meta>;

const connected =
  (...given: Parameters<typeof clientWith>): Story['render'] =>
  ({ flow, autoFocus }) => (
    <Connected to={() => clientWith(...given)}>
      <ApprovalCard flow={flow} autoFocus={autoFocus} />
    </Connected>
  );

/** Inside a provider and with no props, the card shows the oldest question. Answer it to see the next. */
export const Queue: Story = {
  args: { autoFocus: true },
  render: connected([edit, test, site]),
  play: () => shown('1 of 3 waiting'),
};

export const Subagent: Story = { args: { approval: questionOf(delegated) } };

export const Quorum: Story = {
  args: {
    approval: {
      ...questionOf(sql),
      risk: 'high',
      quorum: { needed: 2, agreed: [{ id: 'lead', name: 'Team lead' }] },
    },
  },
};

export const Requester: Story = {
  render: connected([
    withTerms(sql, { quorum: { needed: 1, agreed: [], notRequester: true, requesters: ['you'] } }),
  ]),
  play: () => shown(/someone else must allow it/),
};

export const DiffNotLoaded: Story = {
  args: {
    approval: questionOf(edit),
    loadRows: () => Promise.reject(new Error('The runtime did not answer.')),
  },
  play: () => shown(/once its changes have loaded/),
};

export const Expiring: Story = {
  render: (args) => (
    <ApprovalCard {...args} approval={{ ...questionOf(site), expiresAt: Date.now() + 300_000 }} />
  ),
  play: () => shown(/Expires in [45]:/),
};

export const AskedAgain: Story = { args: { approval: { ...questionOf(test), askedAgain: true } } };

export const WillFail: Story = {
  args: { approval: { ...questionOf(test), willFail: 'The folder packages/api does not exist.' } },
};

export const Offline: Story = {
  render: connected([test], { connection: { status: 'offline' } }),
  play: () => shown(/You are offline/),
};

export const Viewer: Story = {
  render: connected([test], { connection: { principal: { id: 'guest', roles: ['viewer'] } } }),
  play: () => shown(/only an approver/),
};

export const AnswerRefused: Story = {
  args: {
    approval: questionOf(test),
    onAnswer: fn(() => Promise.reject(new Error('The answer could not be saved.'))),
  },
  async play() {
    await press('Allow');
    await shown('The answer could not be saved.');
  },
};

export const AnsweredElsewhere: Story = {
  render: () => (
    <Connected
      to={() => {
        const client = clientWith([test, site]);
        const decision = { verdict: 'allow', by: { id: 'lead', name: 'Team lead' }, at: Date.now() } as const;
        setTimeout(() => client.putCall({ ...test, status: 'running', approval: undefined, decision }), 300);
        return client;
      }}
    >
      <ApprovalCard autoFocus={false} />
    </Connected>
  ),
  play: () => shown('Allowed by Team lead'),
};
