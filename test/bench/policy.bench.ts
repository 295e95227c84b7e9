import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime, type Effect, type Rule } from '@countersign/runtime';
import { judge } from '../../packages/runtime/src/policy/judge.ts';
import type { Policy, Subject } from '../../packages/runtime/src/policy/policy.ts';
import { compileRules } from '../../packages/runtime/src/policy/rule-set.ts';
import { type Benchmark, median, type Row, race } from './measure.ts';

/** Replays a recording through `session.check`, granting `similar` after each question. Nothing is run. */
async function replay(recording: string): Promise<Row[]> {
  const { commands }: { commands: string[] } = JSON.parse(readFileSync(recording, 'utf8'));
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'countersign-bench-')));
  const workspace = join(root, 'workspace');
  mkdirSync(workspace);
  const runtime = await createRuntime({ workspace, dataDir: join(root, 'data'), sandbox: 'off' });
  try {
    const session = await runtime.openSession();
    const times: number[] = [];
    let asked = 0;
    for (const recorded of commands) {
      const start = performance.now();
      const command = recorded.replaceAll('{workspace}', workspace);
      const { verdict, because, similar } = await session.check('run_command', { command });
      times.push(performance.now() - start);
      if (verdict === 'deny') throw new Error(`${command} was denied: ${because.text}`);
      if (verdict === 'allow') continue;
      asked++;
      await session.grant(similar, 'session');
    }
    const peer = { name: 'remembering identical commands', value: new Set(commands).size };
    return [
      {
        work: `Commands that ask, of ${commands.length}`,
        ours: asked,
        unit: 'questions',
        peer,
        target: { within: 0.25 },
      },
      { work: 'Checking one recorded command', ours: median(times), unit: 'ms' },
    ];
  } finally {
    await runtime.close();
    rmSync(root, { recursive: true, force: true });
  }
}

const kinds: ((n: number) => Omit<Rule, 'action'>)[] = [
  (n) => ({ command: `tool${n} run *` }),
  (n) => ({ command: `npm run script${n} *` }),
  (n) => ({ path: `packages/part${n}/**` }),
  (n) => ({ path: `**/*.ext${n}`, access: 'write' }),
  (n) => ({ path: `src/**/{cache${n},tmp${n}}/*.ts` }),
  (n) => ({ path: `/opt/data${n}/**` }),
  (n) => ({ host: `*.site${n}.test` }),
  (n) => ({ tool: `mcp:server${n}:*` }),
  (n) => ({ tool: 'edit_file', path: `**/*note${n}*` }),
  (n) => ({ tool: 'run_command', command: `git verb${n}` }),
];

function policyOf(count: number): Policy {
  const actions = ['allow', 'ask', 'deny'] as const;
  const rules = Array.from({ length: count }, (_, n) => ({
    action: actions[n % 3],
    ...kinds[n % kinds.length](n),
  }));
  return {
    ruleSets: [compileRules(rules, 'host')],
    mode: 'default',
    unattended: false,
    workspace: '/project',
    dataDir: '/data',
    writableRoots: [],
    outsideReads: 'ask',
  };
}

const file = (kind: 'read' | 'write', path: string): Effect => ({ kind, path, realPath: path });
const subject = (name: string, ...effects: Effect[]): Subject => ({
  tool: { name, sideEffect: 'external' },
  effects,
});
const subjects = [
  subject('read_file', file('read', '/project/packages/part2/src/index.ts')),
  subject('edit_file', file('write', '/project/src/components/notes/editor.tsx')),
  subject('run_command', file('read', '/project'), {
    kind: 'run',
    argv: ['npm', 'run', 'build', '--silent'],
  }),
  subject('web_fetch', { kind: 'reach', host: 'docs.site6.test' }),
  subject('mcp:tracker:create', { kind: 'custom', name: 'mcp:tracker:create' }),
];

async function growth(): Promise<Row> {
  const repeats = 400;
  const judging = (policy: Policy) => (): void => {
    for (let repeat = 0; repeat < repeats; repeat++) for (const each of subjects) judge(each, policy);
  };
  const times = await race(100, judging(policyOf(1000)), judging(policyOf(10)));
  const [many, few] = times.map((ms) => (ms * 1000) / (repeats * subjects.length));
  return {
    work: 'A verdict under 1,000 rules',
    ours: many,
    unit: 'µs',
    peer: { name: '10 rules', value: few },
    target: { within: 2 },
  };
}

const benchmark: Benchmark = async ({ commands }) => {
  if (!commands) console.error('The commands that ask are not counted: give a recording with --commands.');
  return [...(commands ? await replay(commands) : []), await growth()];
};
export default benchmark;
