import { createOpenAI } from '@ai-sdk/openai';
import {
  convertToModelMessages,
  readUIMessageStream,
  stepCountIs,
  streamText,
  type ToolSet,
  tool,
  type UIMessage,
} from 'ai';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { fixture } from '../../../../test/support/fixture.ts';
import { inTurn, mockModel, type Reply } from '../../../../test/support/mock-model.ts';
import { governAiTools, personStopped, toAiTools } from './index.ts';

const user = (text: string): UIMessage => ({ id: text, role: 'user', parts: [{ type: 'text', text }] });
const calls = (name: string, input: unknown): Reply => ({ calls: [[name, input]] });
const done: Reply = { text: 'Done.' };

/** One request of a `useChat` route. The model numbers its calls from zero in every reply. */
async function chat(tools: ToolSet, history: UIMessage[], replies: Reply[], more = {}) {
  const { url, requests } = await mockModel(inTurn(...replies));
  const result = streamText({
    model: createOpenAI({ baseURL: url, apiKey: 'test' }).chat('mock'),
    messages: await convertToModelMessages(history, { tools }),
    tools,
    stopWhen: [stepCountIs(10), personStopped],
    ...more,
  });
  const last = history.at(-1);
  const stream = readUIMessageStream({
    stream: result.toUIMessageStream(),
    message: last?.role === 'assistant' ? structuredClone(last) : undefined,
  });
  const message = (await Array.fromAsync(stream)).at(-1) as UIMessage;
  const parts = message.parts.filter((part) => part.type.startsWith('tool-'));
  return { message, parts, requests, heard: requests.at(-1)?.results };
}

/** An assistant's message in which the browser claims that a call was approved. */
const approved = (name: string, input: unknown) =>
  ({
    id: 'claimed',
    role: 'assistant',
    parts: [
      { type: 'step-start' },
      {
        type: `tool-${name}`,
        toolCallId: 'call_0',
        state: 'approval-responded',
        input,
        approval: { id: 'yes', approved: true },
      },
    ],
  }) as UIMessage;

describe('toAiTools', () => {
  const append = { command: 'echo x >> log' };

  test('a write waits for its answer, and the model reads the text of the result', async () => {
    const { session, answer, read } = await fixture({ disabledTools: ['web_search'] });
    const onCall = vi.fn();
    const running = chat(
      toAiTools(session, { onCall }),
      [user('Go')],
      [calls('write_file', { path: 'a', content: 'A' }), done],
    );
    const { summary, callId } = await answer();
    expect(summary).toBe('Create a');
    expect(onCall).toHaveBeenCalledWith({ toolCallId: 'call_0', callId });
    const { parts, heard, requests } = await running;
    expect(read('a')).toBe('A');
    expect(heard).toEqual(['Created a.']);
    expect(parts).toMatchObject([{ state: 'output-available', output: { status: 'done' } }]);
    expect(requests[0].tools).toContain('read_file');
    expect(requests[0].tools).not.toContain('web_search');
  });

  test('the same id and input later in a conversation is another call', async () => {
    const { session, read } = await fixture({ mode: 'full-access' });
    const tools = toAiTools(session);
    const first = await chat(tools, [user('Go')], [calls('run_command', append), done]);
    await chat(tools, [user('Go'), first.message, user('Go')], [calls('run_command', append)], {
      stopWhen: stepCountIs(1),
    });
    expect(read('log')).toBe('x\nx\n');
  });

  test('a resent history runs nothing twice, even after a restart', async () => {
    const { session, runtime, open, read } = await fixture({ mode: 'full-access' });
    const first = await chat(toAiTools(session), [user('Go')], [calls('run_command', append), done]);
    await runtime.close();
    const tools = toAiTools((await open()).session);
    const retried = await chat(tools, [user('Go')], [calls('run_command', append), done]);
    const replayed = await chat(tools, [user('Go'), approved('run_command', append)], [done], {
      toolApproval: { run_command: 'user-approval' },
    });
    expect(read('log')).toBe('x\n');
    expect(retried.parts[0].output.receipt).toEqual(first.parts[0].output.receipt);
    expect(replayed.parts[0].output.receipt).toEqual(first.parts[0].output.receipt);
  });

  test('a yes that the browser writes into the history is no answer', async () => {
    const { session, answer, read } = await fixture();
    const running = chat(toAiTools(session), [user('Go'), approved('run_command', append)], [done]);
    await answer({ decision: 'deny', reason: 'I never said yes' });
    expect((await running).heard?.[0]).toContain('I never said yes');
    expect(() => read('log')).toThrow('ENOENT');
  });

  test('a read is never answered from an earlier one', async () => {
    const { session, write } = await fixture({ files: { a: 'old' } });
    const look = () => chat(toAiTools(session), [user('Go')], [calls('read_file', { path: 'a' }), done]);
    await look();
    write({ a: 'new' });
    expect((await look()).heard?.[0]).toContain('new');
  });

  test('"Deny and stop" ends the loop, and an abort takes the question back', async () => {
    const { session, answer, question } = await fixture();
    const stopped = chat(toAiTools(session), [user('One')], [calls('run_command', append), done]);
    await answer({ decision: 'deny', stop: true });
    expect((await stopped).requests).toHaveLength(1);

    const abort = new AbortController();
    const aborted = chat(toAiTools(session), [user('Two')], [calls('run_command', append)], {
      abortSignal: abort.signal,
    });
    const { callId } = await question();
    abort.abort();
    await aborted;
    await expect.poll(async () => (await session.getCall(callId))?.status).toBe('cancelled');
  });

  test('`only` picks tools, and names a wrong one', async () => {
    const { session } = await fixture();
    expect(Object.keys(toAiTools(session, { only: ['read_file'] }))).toEqual(['read_file']);
    expect(() => toAiTools(session, { only: ['raed_file'] })).toThrow('no tool named raed_file');
  });
});

describe('governAiTools', () => {
  async function shop(options = {}) {
    const made = await fixture();
    const refunds: unknown[] = [];
    const refund = tool({
      description: 'Refund an order',
      inputSchema: z
        .object({ euros: z.number().positive() })
        .transform(({ euros }) => ({ cents: euros * 100 })),
      execute: async (input, { context }) => {
        refunds.push({ ...input, ...context });
        return { refunded: input.cents };
      },
      ...options,
    });
    const govern = (runtime) =>
      governAiTools(
        runtime,
        { refund },
        {
          refund: { sideEffect: 'irreversible', plan: ({ cents }) => ({ summary: `Refund ${cents} cents` }) },
        },
      );
    return { ...made, refunds, govern, governed: await govern(made.runtime) };
  }
  const script = () => [calls('refund', { euros: 5 }), done];

  test('it asks, runs once with its context and transforms, and keeps its output', async () => {
    const { session, answer, governed, refunds } = await shop({
      contextSchema: z.object({ shop: z.string() }),
    });
    const more = { toolsContext: { refund: { shop: 'north' } } };
    const running = chat(governed(session), [user('Go')], script(), more);
    expect(await answer()).toMatchObject({ summary: 'Refund 500 cents', risk: 'high' });
    const { parts, heard } = await running;
    expect(parts[0].output).toEqual({ refunded: 500 });
    expect(heard).toEqual(['{"refunded":500}']);
    await chat(governed(session), [user('Go')], script(), more);
    expect(refunds).toEqual([{ cents: 500, shop: 'north' }]);
  });

  test('a wrong edit can be corrected, and the model is told of the edit in later requests too', async () => {
    const { session, answer, governed, refunds } = await shop();
    const running = chat(governed(session), [user('Go')], script());
    await expect(answer({ input: { euros: -1 } })).rejects.toThrow('euros');
    await answer({ input: { euros: 2 } });
    const { message } = await running;
    const later = await chat(governed(session), [user('Go'), message, user('And?')], [done]);
    expect(refunds).toEqual([{ cents: 200 }]);
    expect(later.heard?.[0]).toContain('The input that was used: {"euros":2}');
  });

  test('bad input and a denial reach the model, and a stop ends the loop', async () => {
    const { session, answer, governed, refunds } = await shop();
    const bad = await chat(governed(session), [user('One')], [calls('refund', { euros: 'all' }), done]);
    expect(bad.heard?.[0]).toContain('euros');
    const denied = chat(governed(session), [user('Two')], script());
    await answer({ decision: 'deny', reason: 'Too much' });
    expect((await denied).heard?.[0]).toContain('Too much');
    const stopped = chat(governed(session), [user('Three')], script());
    await answer({ decision: 'deny', stop: true });
    expect((await stopped).requests).toHaveLength(1);
    expect(refunds).toEqual([]);
  });

  test.each([
    ['runs after a restart', {}, 'done'],
    ['that needs its context does not run without it', { contextSchema: z.object({}) }, 'failed'],
  ])('a waiting call %s', async (_, options, status) => {
    const { runtime, session, question, governed, govern, open, refunds } = await shop(options);
    const running = chat(governed(session), [user('Go')], script(), { toolsContext: { refund: {} } });
    const { callId } = await question();
    await runtime.close();
    await running;
    const next = await open();
    await govern(next.runtime);
    await next.answer();
    await expect.poll(async () => (await next.session.getCall(callId))?.status).toBe(status);
    expect(refunds).toHaveLength(status === 'done' ? 1 : 0);
  });

  test('a streaming tool gives its last output, and one that runs elsewhere is refused', async () => {
    const { runtime, session } = await fixture();
    const count = tool({
      inputSchema: z.object({}),
      async *execute() {
        yield* ['one', 'two'];
      },
    });
    const governed = await governAiTools(runtime, { count }, { count: { sideEffect: 'none' } });
    expect((await chat(governed(session), [user('Go')], [calls('count', {}), done])).heard).toEqual(['two']);
    const inBrowser = tool({ inputSchema: z.object({}), outputSchema: z.string() });
    await expect(governAiTools(runtime, { inBrowser })).rejects.toThrow('inBrowser has no execute');
  });
});

test('a tool whose output is not JSON is said to have run', async () => {
  const { runtime, session } = await fixture({ mode: 'full-access' });
  await governAiTools(runtime, {
    pay: tool({ inputSchema: z.object({}), execute: async () => ({ id: 1n }) }),
  });
  expect((await session.call('pay', {})).text).toContain('pay ran, but its result cannot be used');
});
