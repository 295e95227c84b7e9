import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CountersignError } from '../../countersign-error.ts';
import { sha256 } from '../../sha256.ts';
import type { ToolContext } from '../tool.ts';

const maxActions = 500;
const windowMs = 10 * 60_000;

/**
 * Counts an action against its workspace's cap, or refuses it. Each action is an empty file that is named by its
 * time, so the count holds across restarts and between processes, with no lock.
 */
export function admit({ dataDir, workspace }: ToolContext): void {
  const folder = join(dataDir, 'desktop', sha256(workspace));
  const now = Date.now();
  const own = join(folder, `${now}-${randomUUID()}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(own, '');
  const recent: number[] = [];
  for (const name of readdirSync(folder)) {
    const time = Number.parseInt(name, 10);
    // A clock that was set back leaves times in the future.
    if (Math.abs(now - time) < windowMs) recent.push(time);
    else rmSync(join(folder, name), { force: true });
  }
  if (recent.length <= maxActions) return;
  rmSync(own);
  const seconds = Math.ceil((Math.min(...recent) + windowMs - now) / 1000);
  throw new CountersignError(
    'rate-limited',
    `This workspace has had its ${maxActions} desktop actions for 10 minutes. Wait ${seconds} s, and tell the user.`,
    { retryable: true },
  );
}
