import type { Call, History } from '@countersign/protocol';
import { expect, test, vi } from 'vitest';
import { createMemoryClient } from './memory-client.ts';
import { waitingCall } from './waiting-call.ts';

const running = (call: Call): Call => ({ ...call, status: 'running', approval: undefined });
const message = (id: string, position: number, more = {}) => ({
  id,
  role: 'assistant' as const,
  text: '',
  position,
  ...more,
});

test('questions stand in the order of their calls, also when one is asked again', () => {
  const [first, second] = [waitingCall(), waitingCall()];
  const client = createMemoryClient({ calls: [second, first] });
  client.putCall(running(first));
  client.putCall(waitingCall({ ...first, approval: { id: 'again' } }));
  expect(client.get('pending').map(({ id }) => id)).toEqual(['again', second.approval.id]);
});

test('a change wakes only the watchers of its topics', () => {
  const call = running(waitingCall());
  const client = createMemoryClient({ calls: [call] });
  const woken: string[] = [];
  for (const topic of [
    'pending',
    'timeline',
    `call:${call.id}`,
    `output:${call.id}`,
    'state:mode',
  ] as const) {
    client.watch(topic, () => woken.push(topic));
  }
  client.live({ type: 'output', id: call.id, text: 'a' });
  client.putCall({ ...call, summary: 'Changed' });
  expect(woken).toEqual([`output:${call.id}`, `call:${call.id}`]);
});

test('streamed text may overtake its message, is replaced after a resume, and yields to the final text', () => {
  const client = createMemoryClient();
  const text = () => client.get('message:reply').text;
  client.live({ type: 'text', id: 'reply', text: 'Hel' });
  client.putMessage(message('reply', 1, { streaming: true }));
  client.live({ type: 'text', id: 'reply', text: 'lo' });
  expect(text()).toBe('Hello');
  client.live({ type: 'text', id: 'reply', text: 'Hello there', replace: true });
  expect(text()).toBe('Hello there');
  client.putMessage(message('reply', 1, { text: 'Hello there.' }));
  client.live({ type: 'text', id: 'reply', text: 'late' });
  expect(text()).toBe('Hello there.');
});

test("output is bounded, and a trial run's is no part of the real run's", () => {
  const call = waitingCall();
  const client = createMemoryClient({ calls: [call] });
  client.live({ type: 'output', id: call.id, text: 'trial' });
  client.putCall(running(call));
  client.live({ type: 'output', id: call.id, text: 'real' });
  expect(client.get(`output:${call.id}`)).toBe('real');
  client.live({ type: 'output', id: call.id, text: `${'x'.repeat(300_000)}end` });
  expect(client.get(`output:${call.id}`)).toBe(`${'x'.repeat(199_997)}end`);
});

test('an earlier page is added once, and does not overwrite what an event brought', async () => {
  const old = waitingCall({ position: 1 });
  const page: History = { calls: [old], messages: [message('old', 2)] };
  const client = createMemoryClient({
    messages: [message('new', 3)],
    earlier: 3,
    handlers: { 'sessions.history': vi.fn(() => page) },
  });
  const loading = Promise.all([client.loadEarlier(), client.loadEarlier()]);
  client.putCall(running(old));
  await loading;
  expect(client.get('timeline').map(({ id }) => id)).toEqual([old.id, 'old', 'new']);
  expect([client.get('pending'), client.get('earlier')]).toEqual([[], undefined]);
});
