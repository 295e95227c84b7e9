import { expect, test } from 'vitest';
import { renderHook } from 'vitest-browser-react';
import { createMemoryClient } from '../client/memory-client.ts';
import { CountersignProvider } from './provider.tsx';
import { useQuery } from './use-query.ts';

test('a query asks once more for a burst of events, again after a reconnect, and drops the reply to an old input', async () => {
  const replies: ((next: number) => void)[] = [];
  const client = createMemoryClient({
    handlers: {
      'audit.list': () => new Promise((resolve) => replies.push((next) => resolve({ rows: [], next }))),
    },
  });
  const { result, rerender, act } = await renderHook(
    (text) => useQuery('audit.list', { text }, { refreshOn: ({ type }) => type === 'state' }),
    {
      initialProps: 'first',
      wrapper: ({ children }) => <CountersignProvider client={client}>{children}</CountersignProvider>,
    },
  );
  for (const mode of ['plan', 'default', 'plan']) client.setState('mode', mode);
  await act(async () => replies[0](1));
  await expect.poll(() => [replies.length, result.current.data?.next]).toEqual([2, 1]);

  await rerender('second');
  await act(async () => replies[1](2));
  expect(result.current).toMatchObject({ data: undefined, loading: true });
  await act(async () => replies[2](3));
  await expect.poll(() => result.current.data?.next).toBe(3);

  await act(() => client.setConnection({ status: 'offline' }));
  await act(() => client.setConnection({ status: 'open' }));
  expect([replies.length, result.current.data.next]).toEqual([4, 3]);
});
