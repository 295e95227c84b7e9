import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { openAuditLog } from '@countersign/runtime';
import { describe, expect, it, onTestFinished } from 'vitest';
import { temporaryFolder, writeFiles } from '../support/fixture.ts';
import { startHost } from '../support/host-process.ts';
import { seeded } from '../support/random.ts';
import { eachStore } from '../support/stores.ts';

const kills = Number(process.env.CRASH_KILLS ?? 5);
const seed = Number(process.env.CRASH_SEED ?? 1);
const lanes = 4;
const contentOf = (id: string) => `${id}\n`.repeat(5000);

describe.each(eachStore())('$name', ({ create }) => {
  it(`keeps its promises through ${kills} kills`, { timeout: 60_000 + kills * 10_000 }, async () => {
    const { below, pick } = await seeded(seed);
    const { url, store } = await create();
    const root = temporaryFolder();
    const [workspace, dataDir, effects] = ['workspace', 'data', 'effects'].map((name) => join(root, name));
    const ledgers = ['ledger0', 'ledger1'];
    writeFiles(root, {
      effects: '',
      'workspace/commands': '',
      'workspace/ledger0': 'END',
      'workspace/ledger1': 'END',
    });
    const rules = [{ action: 'allow', path: 'ledger*' }];

    const workload = [
      (id) => ({ tool: 'mark', input: { id, pauseMs: below(5) } }),
      (id) => ({ tool: 'mark_checked', input: { id, pauseMs: below(5) } }),
      (id) => ({ tool: 'write_file', input: { path: `made/${id}`, content: contentOf(id) } }),
      (id) => ({
        tool: 'edit_file',
        input: { path: pick(ledgers), old_string: 'END', new_string: `${id}\nEND` },
      }),
      (id) => ({ tool: 'run_command', input: { command: `echo ${id} >> commands` } }),
    ];
    const calls = new Map();
    const results = new Map();
    const yesSent = new Set();
    const acknowledged = new Map();
    const askedAfterAnswer = [];

    async function run(host, more: boolean) {
      const [agent, approver] = await Promise.all([host.connect('agent'), host.connect('approver')]);
      const submit = async (callId) =>
        results.set(callId, await agent.request('calls.submit', { ...calls.get(callId), callId }));
      const unfinished = [...calls.keys()].filter((id) => !results.has(id));
      async function lane() {
        while (unfinished.length > 0 || more) {
          const id = unfinished.pop() ?? `c${calls.size}`;
          if (!calls.has(id)) calls.set(id, pick(workload)(id));
          await submit(id);
        }
      }
      async function answerAll() {
        for (;;) {
          for (const { id, callId, digest } of await approver.request('approvals.list')) {
            if (acknowledged.has(callId)) askedAfterAnswer.push(callId);
            const decision = below(4) ? 'allow' : 'deny';
            if (decision === 'allow') yesSent.add(callId);
            await approver.request('approvals.answer', { approvalId: id, answer: { digest, decision } });
            acknowledged.set(callId, decision);
          }
        }
      }
      await Promise.race([Promise.all(Array.from({ length: lanes }, lane)), answerAll()]);
    }

    const start = () => startHost({ workspace, dataDir, effects, url, rules });
    for (let kill = 0; kill < kills; kill++) {
      const host = await start();
      let killed = false;
      const failure = run(host, true).catch((error) => (killed ? undefined : error));
      // One kill in four falls into recovery. The rest wait for work to be under way, however slow the machine.
      if (kill % 4 !== 3) await expect.poll(() => results.size).toBeGreaterThan(results.size + 2);
      await delay(below(200));
      killed = true;
      await host.kill();
      expect(await failure).toBeUndefined();
    }
    const host = await start();
    onTestFinished(host.kill);
    await run(host, false);

    const linesOf = (path) => readFileSync(path, 'utf8').split('\n').slice(0, -1);
    const made = existsSync(join(workspace, 'made')) ? readdirSync(join(workspace, 'made')) : [];
    const happened = [
      ...linesOf(effects),
      ...['commands', ...ledgers].flatMap((name) => linesOf(join(workspace, name))),
      ...made,
    ];
    const once = new Set(happened);
    const statusOf = (id) => results.get(id)?.status;
    const where = (test) => [...calls.keys()].filter(test);

    expect(calls.size).toBeGreaterThan(kills);
    expect({
      strays: [...happened, ...readdirSync(workspace)].filter(
        (name) => !calls.has(name) && !/^(made|commands|ledger\d)$/.test(name),
      ),
      twice: happened.length - once.size,
      withoutYes: where((id) => once.has(id) && !yesSent.has(id) && calls.get(id).tool !== 'edit_file'),
      halfWritten: made.filter(
        (id) => calls.has(id) && readFileSync(join(workspace, 'made', id), 'utf8') !== contentOf(id),
      ),
      cutLedgers: ledgers.filter((name) => !readFileSync(join(workspace, name), 'utf8').endsWith('END')),
      askedAfterAnswer,
      answersLost: where(
        (id) => acknowledged.has(id) && (acknowledged.get(id) === 'deny') !== (statusOf(id) === 'denied'),
      ),
      wrongStatus: where((id) => statusOf(id) !== 'unknown' && once.has(id) !== (statusOf(id) === 'done')),
      notReconciled: where(
        (id) => statusOf(id) === 'unknown' && /mark_checked|write_file/.test(calls.get(id).tool),
      ),
    }).toEqual({
      ...{ strays: [], twice: 0, withoutYes: [], halfWritten: [], cutLedgers: [] },
      ...{ askedAfterAnswer: [], answersLost: [], wrongStatus: [], notReconciled: [] },
    });

    const audit = await openAuditLog({ dataDir, store });
    onTestFinished(audit.close);
    expect(await audit.verify()).toMatchObject({ intact: true });
    const ends = Object.entries(Object.groupBy(results.values(), ({ status }) => status));
    console.info(
      `${kills} kills, ${calls.size} calls: ${ends.map(([status, all]) => `${all.length} ${status}`).join(', ')}`,
    );
  });
});
