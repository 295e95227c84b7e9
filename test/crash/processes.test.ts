import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { temporaryFolder, writeFiles } from '../support/fixture.ts';
import { startHost } from '../support/host-process.ts';
import { eachStore } from '../support/stores.ts';

const [, postgres] = eachStore();

async function cluster(size: number, options = {}) {
  const { url, restart } = await postgres.create();
  const root = temporaryFolder();
  writeFiles(root, { effects: '', 'workspace/f': '' });
  const effects = join(root, 'effects');
  const hosts = await Promise.all(
    Array.from({ length: size }, async (_, n) => {
      const folders = { workspace: join(root, 'workspace'), dataDir: join(root, `data${n}`) };
      const host = await startHost({ ...folders, effects, url, logger: true, ...options });
      onTestFinished(host.kill);
      const [agent, approver] = [await host.connect('agent'), await host.connect('approver')];
      const submit = (id: string, pauseMs = 0, tool = 'mark') =>
        agent.request('calls.submit', { tool, input: { id, pauseMs }, callId: id });
      async function question(callId: string) {
        const find = async () =>
          (await approver.request('approvals.list')).find((approval) => approval.callId === callId);
        await expect.poll(find).toBeDefined();
        const { id, digest } = await find();
        return { approvalId: id, answer: { digest, decision: 'allow' } };
      }
      const allow = async (callId: string) => approver.request('approvals.answer', await question(callId));
      return { ...host, agent, approver, submit, question, allow };
    }),
  );
  return { hosts, restart, marks: () => readFileSync(effects, 'utf8').split('\n').slice(0, -1) };
}

it('runs each call once through racing answers, a killed holder and a restart of the database', async () => {
  const { hosts, restart, marks } = await cluster(3);
  const [a, b, c] = hosts;
  b.approver.send({ type: 'subscribe', sessionId: 'main' });
  await expect.poll(() => b.approver.frames.at(-1).type).toBe('snapshot');
  const seenOnB = (id: string) =>
    b.approver.frames.findLast((frame) => frame.event?.call?.id === id)?.event.call.status;

  const raced = a.submit('raced');
  await expect.poll(() => seenOnB('raced')).toBe('waiting');
  const yes = await c.question('raced');
  const answers = await Promise.allSettled(
    hosts.map(({ approver }) => approver.request('approvals.answer', yes)),
  );
  expect(answers.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  expect([(await raced).status, marks()]).toEqual(['done', ['raced']]);

  const command = a.agent.request('calls.submit', {
    tool: 'run_command',
    input: { command: 'echo live; sleep 60' },
    callId: 'command',
  });
  await b.allow('command');
  await expect.poll(() => b.approver.frames.some((frame) => frame.live?.text.includes('live'))).toBe(true);
  await c.approver.request('calls.cancel', { callId: 'command' });
  expect((await command).status).toBe('cancelled');

  const orphans = Promise.allSettled([
    a.submit('waiting'),
    a.submit('running', 60_000),
    a.submit('checked', 60_000, 'mark_checked'),
  ]);
  for (const id of ['running', 'checked']) await b.allow(id);
  await b.question('waiting');
  await expect.poll(marks).toHaveLength(3);
  await a.kill();
  await orphans;
  await expect
    .poll(() => ['waiting', 'running', 'checked'].map(seenOnB))
    .toEqual(['waiting', 'unknown', 'done']);

  const across = c.submit('across', 300);
  await b.allow('across');
  await expect.poll(marks).toContain('across');
  await restart();
  expect((await across).status).toBe('done');
  await b.allow('waiting');
  expect((await c.submit('waiting')).status).toBe('done');
  await expect.poll(() => ['across', 'waiting'].map(seenOnB)).toEqual(['done', 'done']);
  expect(marks().sort()).toEqual(['across', 'checked', 'raced', 'running', 'waiting']);
});

it('takes over from a process that has frozen, which runs nothing when it wakes', async () => {
  const { hosts, marks } = await cluster(2, { leaseMs: 900 });
  const [a, b] = hosts;
  const result = a.submit('frozen');
  const yes = await b.question('frozen');
  process.kill(a.pid, 'SIGSTOP');
  await b.approver.request('approvals.answer', yes);
  await expect.poll(marks, { timeout: 45_000 }).toEqual(['frozen']);
  process.kill(a.pid, 'SIGCONT');
  expect([(await result).status, marks()]).toEqual(['done', ['frozen']]);
});
