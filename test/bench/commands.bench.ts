import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempDisposableSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import { createRuntime, type Session } from '@countersign/runtime';
import { type Benchmark, type Row, race } from './measure.ts';

const peerName = '@anthropic-ai/sandbox-runtime';
// The first has a repository to guard, and the second has secrets to find and hide.
const commands = { 'a command that writes': 'touch built', 'a read-only command': 'ls' };

const rules = [
  { action: 'allow', tool: 'run_command' },
  { action: 'allow', readOnlyCommands: true },
] as const;

async function run(session: Session, input: object): Promise<void> {
  const result = await session.call('run_command', input);
  if ((result.data as { exitCode?: number })?.exitCode !== 0) throw new Error(result.text);
}

async function shell(line: string): Promise<void> {
  const [code] = await once(spawn('bash', ['-c', line], { stdio: 'ignore' }), 'close');
  if (code !== 0) throw new Error(`${line} exited with ${code}.`);
}

async function overhead(kind: string, command: string, plain: Session, sandboxed: Session): Promise<Row[]> {
  const [without, within, bare, peer] = await race(
    50,
    () => run(plain, { command }),
    () => run(sandboxed, { command }),
    () => shell(command),
    async () => {
      await shell(await SandboxManager.wrapWithSandbox(command));
      SandboxManager.cleanupAfterCommand();
    },
  );
  return [
    {
      work: `What the sandbox adds to ${kind}`,
      ours: within - without,
      unit: 'ms',
      peer: { name: peerName, value: peer - bare },
      target: { faster: 3 },
    },
    {
      work: `The whole call of ${kind}, with verdict and receipt`,
      ours: within,
      unit: 'ms',
      peer: { name: `${peerName}, the command alone`, value: peer },
    },
  ];
}

async function printing(session: Session, size: string): Promise<{ seconds: number; peakMb: number }> {
  let peak = 0;
  const sampler = setInterval(() => {
    peak = Math.max(peak, process.memoryUsage.rss());
  }, 20);
  const start = performance.now();
  await run(session, { command: `yes 'a line of a build log' | head -c ${size}`, timeout_ms: 300_000 });
  clearInterval(sampler);
  return { seconds: (performance.now() - start) / 1000, peakMb: peak / 2 ** 20 };
}

async function largeOutput(session: Session): Promise<Row[]> {
  const small = await printing(session, '200M');
  const large = await printing(session, '2G');
  return [
    { work: 'A command prints 2 GB: time', ours: large.seconds, unit: 's' },
    {
      work: 'A command prints 2 GB: peak memory of the process',
      ours: large.peakMb,
      unit: 'MB',
      peer: { name: 'one that prints 200 MB', value: small.peakMb },
      target: { within: 1.25 },
    },
  ];
}

const benchmark: Benchmark = async () => {
  using root = mkdtempDisposableSync(join(realpathSync(tmpdir()), 'countersign-bench-'));
  const workspace = join(root.path, 'workspace');
  for (let index = 0; index < 40; index++) {
    const folder = join(workspace, `part-${index % 8}`, `module-${index}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'index.ts'), '');
  }
  writeFileSync(join(workspace, '.env'), 'TOKEN=1');
  execFileSync('git', ['init', '-q', workspace]);
  const start = (sandbox: 'off' | 'required') =>
    createRuntime({ workspace, dataDir: join(root.path, sandbox), sandbox, rules: [...rules] });
  const runtimes = [await start('off'), await start('required')];
  const [plain, sandboxed] = await Promise.all(runtimes.map((runtime) => runtime.openSession()));

  // The peer guards `.git` only under the current folder. It is set up once, outside the timing.
  const startedIn = process.cwd();
  process.chdir(workspace);
  const { rgPath } = await import('@vscode/ripgrep');
  await SandboxManager.initialize({
    network: { allowedDomains: [], deniedDomains: [] },
    filesystem: { allowWrite: [workspace], denyWrite: [], denyRead: [join(root.path, 'required')] },
    ripgrep: { command: rgPath },
  });
  try {
    const rows: Row[] = [];
    for (const [kind, command] of Object.entries(commands))
      rows.push(...(await overhead(kind, command, plain, sandboxed)));
    return [...rows, ...(await largeOutput(sandboxed))];
  } finally {
    await SandboxManager.reset();
    await Promise.all(runtimes.map((runtime) => runtime.close()));
    process.chdir(startedIn);
  }
};

export default benchmark;
