import { startHost } from '../support/host-process.ts';
import type { Benchmark, Row } from './measure.ts';
import { scratch } from './scratch.ts';

const sockets = 1000;
const callsInSession = 10;

/** With memory to spare, V8 lets garbage pile up to several times what is in use. */
const heapFlags = ['--max-old-space-size=128', '--max-semi-space-size=8'];

async function load(nodeFlags: string[], how: string): Promise<Row[]> {
  const { workspace, dataDir } = scratch();
  const host = await startHost({ workspace, dataDir }, nodeFlags);
  const agent = await host.connect('agent');
  const tabs = [];
  for (let n = 0; n < sockets; n++) {
    tabs.push(await host.connect('approver'));
    tabs[n].send({ type: 'subscribe', sessionId: `session${n}` });
  }

  await host.weigh();
  const results = [];
  for (const [n, tab] of tabs.entries()) {
    for (let call = 0; call < callsInSession; call++) {
      results.push(
        agent.call(
          'write_file',
          { path: `${n}/${call}.txt`, content: `${n} ${call}\n`.repeat(20) },
          `session${n}`,
        ),
      );
    }
    while ((await tab.request('approvals.list', {}, `session${n}`)).length < callsInSession);
  }
  const waiting = await host.weigh();

  for (const [n, tab] of tabs.entries()) {
    const approvals = await tab.request('approvals.list', {}, `session${n}`);
    const deny = ({ id, digest }) =>
      tab.request(
        'approvals.answer',
        { approvalId: id, answer: { digest, decision: 'deny' } },
        `session${n}`,
      );
    await Promise.all(approvals.map(deny));
  }
  await Promise.all(results);
  const answered = await host.weigh();
  await host.kill();
  const longestBlockMs = Math.max(waiting.longestBlockMs, answered.longestBlockMs);
  return [
    {
      work: `1,000 sockets and 10,000 waiting approvals, resident memory, ${how}`,
      ours: waiting.rss / 1e6,
      unit: 'MB',
      target: { under: 300 },
    },
    {
      work: 'Longest block of the event loop while they are asked and answered',
      ours: longestBlockMs,
      unit: 'ms',
      target: { under: 50 },
    },
  ];
}

const benchmark: Benchmark = async () => [
  ...(await load([], "with Node's defaults")),
  ...(await load(heapFlags, 'with the heap limited')),
];
export default benchmark;
