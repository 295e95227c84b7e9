import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import type { RuntimeOptions } from '@countersign/runtime';

/**
 * Runs code in a process of its own, where `session` is the session `main` under full access, and `die()` is a
 * real kill. `under` is a command that starts it, such as `unshare`.
 */
export function runApart(
  { workspace, dataDir }: Pick<RuntimeOptions, 'workspace' | 'dataDir'>,
  code: string,
  under: string[] = [],
): SpawnSyncReturns<string> {
  const script = `
    const { createRuntime } = await import('@countersign/runtime');
    const options = ${JSON.stringify({ workspace, dataDir, sandbox: 'off', mode: 'full-access' })};
    const runtime = await createRuntime(options);
    const session = await runtime.openSession({ id: 'main' });
    const die = () => process.kill(process.pid, 'SIGKILL');
    process.chdir(options.workspace);
    ${code};
    await runtime.close();`;
  const [program, ...args] = [...under, process.execPath, '--conditions=countersign-source', '-e', script];
  return spawnSync(program, args, { cwd: import.meta.dirname, encoding: 'utf8', timeout: 50_000 });
}
