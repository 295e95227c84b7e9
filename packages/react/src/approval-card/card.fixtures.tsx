import type { Call } from '@countersign/protocol';
import type { ReactNode } from 'react';
import { expect, vi } from 'vitest';
import { page } from 'vitest/browser';
import { render } from 'vitest-browser-react';
import '../styles.css';
import type { MemoryClient } from '../client/memory-client.ts';
import { CountersignProvider } from '../provider/provider.tsx';
import { ApprovalCard } from './approval-card.tsx';
import { clientWith } from './stories/calls.fixtures.ts';

export const card = (): HTMLElement => document.querySelector('[data-cs-approval]') as HTMLElement;

export const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const menuItem = (name: string) => page.getByRole('menuitem', { name, exact: true });

/** Waits until the card takes input. */
export async function settled(): Promise<void> {
  const state = (): string | undefined => {
    if (vi.isFakeTimers()) vi.advanceTimersByTime(500);
    return card()?.dataset.state;
  };
  await expect.poll(state, { interval: 10 }).toBe('ready');
}

export async function show(
  calls: Call[],
  children: ReactNode = <ApprovalCard />,
  options?: Parameters<typeof clientWith>[1],
): Promise<MemoryClient> {
  const client = clientWith(calls, options);
  await page.viewport(900, 700);
  await render(<CountersignProvider client={client}>{children}</CountersignProvider>);
  return client;
}
