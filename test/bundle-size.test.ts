import { expect, test } from 'vitest';
import { initialLimit, initialSize } from './support/initial-size.ts';

test('the provider, card, diff and pill load at most 24 kB, and none of it from another package', async () => {
  const { bytes, modules } = await initialSize([
    'CountersignProvider',
    'ApprovalCard',
    'DiffPreview',
    'AttentionPill',
  ]);
  expect(modules).toContainEqual(expect.stringContaining('approval-card/root.tsx'));
  expect(modules.filter((id) => id.includes('node_modules'))).toEqual([]);
  expect(bytes).toBeLessThanOrEqual(initialLimit);
});

test('a page that uses only the provider and a hook carries no component', async () => {
  const { modules } = await initialSize(['CountersignProvider', 'usePendingApprovals']);
  const folders = new Set(modules.flatMap((id) => id.match(/packages\/react\/src\/([^/]+)\//)?.[1] ?? []));
  expect([...folders].sort()).toEqual(['client', 'primitives', 'provider', 'strings']);
});

test('the pill adds at most 2 kB to a page that has the card', async () => {
  const base = ['CountersignProvider', 'ApprovalCard'];
  const [without, withPill] = await Promise.all([initialSize(base), initialSize([...base, 'AttentionPill'])]);
  expect(withPill.bytes - without.bytes).toBeLessThanOrEqual(2000);
});
