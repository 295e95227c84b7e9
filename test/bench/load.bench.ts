import { startHost } from '../support/host-process.ts';
import type { Benchmark } from './measure.ts';
import { scratch } from './scratch.ts';

const sockets = 1000;
const callsInSession = 10;

const benchmark: Benchmark = async () => {
  const { workspace, dataDir } = scratch();
  const host = await startHost({ workspace, dataDir });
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
      work: '1,000 sockets and 10,000 waiting approvals, resident memory',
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
};
export default benchmark;
