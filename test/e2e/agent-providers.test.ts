import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { type AgentOptions, createAgent } from '@countersign/agent';
import { createRuntime, defineTool } from '@countersign/runtime';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { type Files, fixture } from '../support/fixture.ts';
import {
  type Heard,
  inTurn,
  mockModel,
  type Provider,
  providers,
  type Reply,
} from '../support/mock-model.ts';

const models: Record<Provider, (baseURL: string) => AgentOptions['model']> = {
  anthropic: (baseURL) => createAnthropic({ baseURL, apiKey: 'key' })('claude-sonnet-4-5'),
  'openai chat': (baseURL) => createOpenAI({ baseURL, apiKey: 'key' }).chat('gpt-5'),
  'openai responses': (baseURL) => createOpenAI({ baseURL, apiKey: 'key' })('gpt-5'),
};

const write = (path: string, content = 'text\n'): [string, unknown] => ['write_file', { path, content }];
const read = (path: string): [string, unknown] => ['read_file', { path }];
const containing = (text: string) => expect.stringContaining(text);

describe.each(providers)('through the provider %s', (provider) => {
  async function setUp(
    respond: (heard: Heard) => Reply,
    { files, ...options }: Partial<AgentOptions> & { files?: Files } = {},
  ) {
    const mock = await mockModel(respond);
    const app = await fixture({ files: { 'a.txt': 'alpha\n', 'b.txt': 'beta\n', ...files } });
    function start(runtime = app.runtime) {
      const agent = createAgent(runtime, { model: models[provider](mock.url), ...options });
      onTestFinished(() => agent.close());
      return agent;
    }
    const exists = (path: string) => existsSync(join(app.workspace, path));
    const texts = async (session = app.session) => (await session.history()).messages.map(({ text }) => text);
    return { ...app, ...mock, start, agent: start(), exists, texts };
  }

  test('parallel calls wait together, and a denial and an edited input reach the model', async () => {
    const { agent, session, requests, question, answer, exists, texts, ...app } = await setUp(
      inTurn(
        { text: 'Reading.', calls: [read('a.txt'), read('b.txt')] },
        { calls: [write('one.txt'), write('two.txt')] },
        { text: 'Finished.' },
      ),
      { prices: { 'gpt-5': { input: 1, output: 10 }, 'claude-sonnet-4-5': { input: 1, output: 10 } } },
    );
    await agent.send(session, 'Go');
    await question(2);
    await answer({ decision: 'deny', reason: 'not that one' });
    await answer({ input: { path: 'two.txt', content: 'my words\n' } });

    expect(await agent.settled(session)).toMatchObject({ status: 'done' });
    expect(requests.at(-1)?.results).toEqual([
      containing('alpha'),
      containing('beta'),
      expect.stringMatching(/denied.*not that one/),
      expect.stringMatching(/changed the input.*my words/),
    ]);
    expect([exists('one.txt'), app.read('two.txt')]).toEqual([false, 'my words\n']);
    expect(await texts()).toEqual(['Go', 'Reading.', 'Finished.']);
    expect((await agent.cost(session)).models).toMatchObject([
      { calls: 3, inputTokens: 300, outputTokens: 30, usd: 0.0006 },
    ]);
  });

  test('a turn stops at 20 calls, says why, and can be continued', async () => {
    const reads = Array.from({ length: 8 }, () => read('a.txt'));
    const { agent, session, requests, texts } = await setUp(({ results }) =>
      results.length < 32 ? { calls: reads } : { text: 'Finished.' },
    );
    const made = async () => (await session.history({ limit: 100 })).calls.length;
    await agent.send(session, 'Go');
    expect(await agent.settled(session)).toMatchObject({ status: 'capped' });
    expect([await made(), requests.length]).toEqual([20, 3]);
    expect((await texts()).at(-1)).toContain('20 tool calls');

    await agent.continue(session);
    expect(await agent.settled(session)).toMatchObject({ status: 'done' });
    expect(await made()).toBe(28);
    expect(requests.at(-1)?.results.filter((text) => text.includes('Not run'))).toHaveLength(4);
  });

  test("a subagent's question is labelled, makes no rule, and its report goes to the agent", async () => {
    const { agent, session, requests, answer, question, exists } = await setUp(
      inTurn(
        { calls: [['delegate_subagent', { agent: 'general', task: 'Write two files' }]] },
        { calls: [write('one.txt')] },
        { calls: [write('two.txt')] },
        { text: 'Both are written.' },
        { text: 'Finished.' },
      ),
    );
    await agent.send(session, 'Go');
    expect((await answer()).effects).toMatchObject([{ name: 'subagent:general' }]);
    const asked = await question();
    expect(asked.subagent?.name).toBe('general');
    expect(asked.choices.flatMap(({ remember }) => remember?.scope ?? [])).toEqual(['run']);
    await answer({ remember: { scope: 'run', match: 'similar' } });

    expect(await agent.settled(session)).toMatchObject({ status: 'done' });
    expect(exists('two.txt')).toBe(true);
    expect(requests[1]?.said).toEqual(['Write two files']);
    expect(requests[1]?.tools).not.toContain('delegate_subagent');
    expect(requests.at(-1)?.results).toEqual(['Both are written.']);
    expect([session.rules(), session.getState(`run:${asked.subagent?.runId}`)]).toEqual([[], undefined]);
  });

  test('a turn goes on when its question is answered after a restart, and no call runs twice', async () => {
    const { agent, runtime, session, requests, question, open, start, texts, ...app } = await setUp(
      inTurn(
        { calls: [['run_command', { command: 'echo ran >> log' }], write('one.txt')] },
        { text: 'Finished.' },
      ),
    );
    await session.grant([{ action: 'allow', tool: 'run_command' }], 'session');
    await agent.send(session, 'Go');
    const asked = await question();
    await expect.poll(async () => (await session.history()).calls[0]?.status).toBe('done');
    await agent.close();
    await runtime.close();

    const restarted = await open();
    const resumed = start(restarted.runtime);
    expect((await restarted.answer()).id).toBe(asked.id);
    expect(await resumed.settled(restarted.session)).toMatchObject({ status: 'done' });
    expect([app.read('log'), app.read('one.txt'), requests.length]).toEqual(['ran\n', 'text\n', 2]);
    expect(await texts(restarted.session)).toEqual(['Go', 'Finished.']);
  });

  test('a rate limit and a dropped stream are said plainly, and lose no message', async () => {
    const limited = { status: 429, text: 'Slow down' };
    const { agent, session, requests, texts } = await setUp(
      inTurn(limited, limited, limited, { text: 'Half a', end: 'drop' }, { text: 'sentence.' }),
    );
    await agent.send(session, 'Go');
    expect(await agent.settled(session)).toMatchObject({
      status: 'failed',
      reason: "The model's provider is limiting requests (HTTP 429): Slow down",
    });
    await agent.continue(session);
    expect(await agent.settled(session)).toMatchObject({ status: 'failed' });
    await agent.continue(session);
    expect(await agent.settled(session)).toMatchObject({ status: 'done' });
    expect(requests.map(({ said }) => said[0])).toEqual(Array(5).fill('Go'));
    expect(await texts()).toEqual(['Go', containing('429'), 'Half a', containing('failed'), 'sentence.']);
  });

  test('odd tool names, broken calls and images all get through', async () => {
    const png = Buffer.from(
      'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
      'base64',
    );
    const { agent, runtime, session, requests } = await setUp(
      ({ results, tools }) => {
        const odd = tools
          .filter((name) => name.startsWith('mcp'))
          .map((name): [string, unknown] => [name, {}]);
        return results.length > 0
          ? {}
          : {
              calls: [
                ...odd,
                ['no:such', {}],
                ['read_file', '{"path": '],
                ['view_image', { path: 'dot.png' }],
              ],
            };
      },
      { files: { 'dot.png': png } },
    );
    const names = ['mcp:a:b', 'mcp:a.b', `mcp:${'long'.repeat(30)}`];
    runtime.addTools(
      names.map((name) =>
        defineTool({ name, description: '', input: z.object({}), sideEffect: 'none', execute: () => name }),
      ),
    );
    await agent.send(session, 'Go');
    expect(await agent.settled(session)).toMatchObject({ status: 'done' });
    expect(requests[1]).toMatchObject({
      results: [...names, containing('no:such'), containing('JSON'), containing('dot.png')],
      images: 1,
    });
    await agent.send(session, 'Thanks');
    expect(await agent.settled(session)).toMatchObject({ status: 'done' });
    expect(requests[2]?.images).toBe(0);
  });
});

test('a turn survives the killing of its process, while it streams and while a subagent asks', async () => {
  const mock = await mockModel(
    inTurn(
      { text: 'I was about to', end: 'hang' },
      { calls: [['delegate_subagent', { agent: 'general', task: 'Write it' }]] },
      { calls: [write('one.txt')] },
      { text: 'Waiting for it.' },
      { text: 'It is written.' },
      { text: 'Finished.' },
    ),
  );
  const { workspace, dataDir, ...app } = await fixture();
  await app.session.grant([{ action: 'allow', tool: 'delegate_subagent' }], 'session');
  const source = `
    import { createAnthropic } from '@ai-sdk/anthropic';
    import { createAgent } from '@countersign/agent';
    import { createRuntime } from '@countersign/runtime';
    const [workspace, dataDir, baseURL] = process.argv.slice(1);
    const runtime = await createRuntime({ workspace, dataDir, sandbox: 'off' });
    const agent = createAgent(runtime, { model: createAnthropic({ baseURL, apiKey: 'key' })('claude-sonnet-4-5') });
    await agent.send(await runtime.openSession({ id: 'main' }), 'Go', { messageId: 'once' });
    process.stdin.resume();`;
  async function runUntil(reached: () => Promise<unknown>): Promise<void> {
    const flags = ['--input-type=module', '--eval', source];
    const child = spawn(process.execPath, [...flags, workspace, dataDir, mock.url], {
      stdio: ['pipe', 'ignore', 'inherit'],
    });
    try {
      await reached();
    } finally {
      child.kill('SIGKILL');
      await once(child, 'exit');
    }
  }
  await runUntil(() =>
    expect.poll(async () => (await app.session.history()).messages[1]?.streaming).toBe(true),
  );
  await runUntil(() => app.question().then(() => app.runtime.close()));

  const runtime = await createRuntime({ workspace, dataDir, sandbox: 'off' });
  onTestFinished(() => runtime.close());
  const agent = createAgent(runtime, { model: models.anthropic(mock.url) });
  onTestFinished(() => agent.close());
  const session = await runtime.openSession({ id: 'main' });
  const messages = async () => (await session.history()).messages;
  await agent.settled(session);
  expect(mock.requests[3]?.results).toEqual([containing('works in the background')]);
  const [{ id, digest }] = await session.pending();
  await session.answer(id, { digest, decision: 'allow' });
  await expect.poll(async () => (await messages()).at(-1)?.text).toBe('Finished.');
  expect(mock.requests[5]?.said).toEqual(['Go', containing('It is written.')]);
  expect(app.read('one.txt')).toBe('text\n');
  expect((await messages()).filter(({ streaming }) => streaming)).toEqual([]);
});
