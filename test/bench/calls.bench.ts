import { join } from 'node:path';
import { createRuntime, defineTool } from '@countersign/runtime';
import { z } from 'zod';
import { startHost } from '../support/host-process.ts';
import { startBareServer } from './bare-server.ts';
import { type Benchmark, median, type Row, race } from './measure.ts';
import { scratch } from './scratch.ts';
import { syncedCommit } from './synced-commit.ts';

const rules = [{ action: 'allow', tool: 'noop_effect' }];
const server = { limits: { requestsPerSecond: 1_000_000 } };
/** A call that only looks is one commit. One with an effect is two: "started", and the receipt. */
const kinds = [
  { tool: 'noop', what: 'no-op call', commits: 1 },
  { tool: 'noop_effect', what: 'no-op call with an effect', commits: 2 },
];

function smallCommit() {
  const commit = syncedCommit(join(scratch().root, 'peer.db'));
  return () => commit('x'.repeat(200));
}

async function latency(): Promise<Row[]> {
  const { workspace, dataDir } = scratch();
  const host = await startHost({ workspace, dataDir, rules, server });
  using echo = await startBareServer();
  const agent = await host.connect('agent');
  const headers = { authorization: 'Bearer agent', 'content-type': 'application/json' };
  const post = () =>
    fetch(`${host.url}/sessions/main/calls.submit`, {
      method: 'POST',
      headers,
      body: '{"tool":"noop"}',
    }).then((response) => response.json());
  const calls = kinds.map(
    ({ tool }) =>
      () =>
        agent.call(tool, {}),
  );
  const [echoMs, commitMs, ...callMs] = await race(
    5000,
    () => echo.call('noop', {}),
    smallCommit(),
    ...calls,
  );
  const [httpMs] = await race(1000, post);
  await host.kill();
  return [
    ...kinds.map(({ what, commits }, index) => ({
      work: `One durable ${what}, over the WebSocket`,
      ours: callMs[index],
      unit: 'ms',
      peer: {
        name: `an echo and ${commits} synced commit${commits > 1 ? 's' : ''}`,
        value: echoMs + commits * commitMs,
      },
      target: { within: 2 },
    })),
    { work: 'One durable no-op call, over HTTP with fetch', ours: httpMs, unit: 'ms' },
  ];
}

async function inProcess() {
  const { workspace, dataDir } = scratch();
  const nothing = { description: 'Does nothing', input: z.object({}), execute: () => '' };
  const tools = [
    defineTool({ ...nothing, name: 'noop', sideEffect: 'none' }),
    defineTool({ ...nothing, name: 'noop_effect' }),
  ];
  return createRuntime({ workspace, dataDir, tools, rules, sandbox: 'off' });
}

/** How many times a second the workers together finish their work. */
async function rate(workers: (() => unknown)[], ms: number): Promise<number> {
  let count = 0;
  const start = performance.now();
  await Promise.all(
    workers.map(async (work) => {
      for (; performance.now() - start < ms; count++) {
        const result = await work();
        if (result.error) throw new Error(result.error.message);
      }
    }),
  );
  return (count / (performance.now() - start)) * 1000;
}

const warmUpRounds = 2;

async function throughput(): Promise<Row[]> {
  const runtime = await inProcess();
  const sessions = await Promise.all(Array.from({ length: 64 }, () => runtime.openSession()));
  const { workspace, dataDir } = scratch();
  const host = await startHost({ workspace, dataDir, rules, server });
  const agents = await Promise.all(sessions.map(() => host.connect('agent')));
  const contenders = [
    [smallCommit()],
    ...kinds.map(({ tool }) => sessions.map((session) => () => session.call(tool))),
    agents.map((agent, n) => () => agent.call('noop', {}, `session${n}`)),
  ];
  const rates = contenders.map((): number[] => []);
  for (let round = 0; round < warmUpRounds + 7; round++) {
    for (const [index, workers] of contenders.entries()) rates[index].push(await rate(workers, 500));
  }
  await Promise.all([runtime.close(), host.kill()]);
  const [commits, looking, acting, overSockets] = rates.map((all) => median(all.slice(warmUpRounds)));
  const beside = { unit: 'a second', peer: { name: "SQLite's single synced commits", value: commits } };
  return [
    { work: 'Durable no-op calls, 64 sessions', ours: looking, ...beside, target: { times: 2 } },
    { work: 'The same with an effect', ours: acting, ...beside },
    { work: 'The same over 64 WebSockets', ours: overSockets, ...beside },
  ];
}

async function growth(): Promise<Row[]> {
  const [young, old] = [await inProcess(), await inProcess()];
  async function filled(runtime, id: string, count: number) {
    const session = await runtime.openSession({ id });
    for (let made = 0; made < count; made += 100)
      await Promise.all(Array.from({ length: 100 }, () => session.call('noop')));
    return session;
  }
  const [early, late] = [await filled(young, 'main', 100), await filled(old, 'main', 100_000)];
  const [earlyMs, lateMs] = await race(
    500,
    () => early.call('noop'),
    () => late.call('noop'),
  );
  await filled(old, 'short', 100);
  await filled(old, 'long', 10_000);
  await Promise.all([young.close(), old.close()]);

  const host = await startHost({ workspace: old.workspace, dataDir: old.dataDir });
  const viewer = await host.connect('viewer');
  const open = (id: string) => () => viewer.request('sessions.snapshot', {}, id);
  const [shortMs, longMs] = await race(200, open('short'), open('long'));
  await host.kill();
  return [
    {
      work: 'Call 100,000 of a session',
      ours: lateMs,
      unit: 'ms',
      peer: { name: 'call 100', value: earlyMs },
      target: { within: 1.2 },
    },
    {
      work: 'Opening a session of 10,000 calls',
      ours: longMs,
      unit: 'ms',
      peer: { name: '100 calls', value: shortMs },
      target: { within: 2 },
    },
  ];
}

const benchmark: Benchmark = async () => [...(await latency()), ...(await throughput()), ...(await growth())];
export default benchmark;
