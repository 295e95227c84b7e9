import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkpoint } from '@countersign/protocol';
import type { RuntimeOptions } from '@countersign/runtime';
import { expect } from 'vitest';
import { type Files, fixture } from './fixture.ts';

/** Every path under a folder, with its mode and its bytes. */
export function treeOf(folder: string, prefix = ''): Record<string, string> {
  const tree: Record<string, string> = {};
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const stats = lstatSync(path);
    const contents = stats.isSymbolicLink()
      ? readlinkSync(path)
      : stats.isFile()
        ? readFileSync(path, 'latin1')
        : '';
    tree[prefix + name] = `${stats.mode.toString(8)} ${contents}`;
    if (stats.isDirectory()) Object.assign(tree, treeOf(path, `${prefix}${name}/`));
  }
  return tree;
}

/** A fixture under full access, whose calls must succeed. */
export async function project(files: Files, options: Partial<RuntimeOptions> = {}) {
  const made = await fixture({ files, mode: 'full-access', ...options });
  async function call(tool: string, input: unknown, callId?: string) {
    const result = await made.session.call(tool, input, { callId });
    expect(result.status, result.text).toBe('done');
    return result;
  }
  return {
    ...made,
    call,
    tree: () => treeOf(made.workspace),
    checkpoint: async () => ((await call('create_checkpoint', { label: 'start' })).data as Checkpoint).id,
    run: (command: string, callId?: string) => call('run_command', { command }, callId),
    edit: (path: string, old_string: string, new_string: string, callId?: string) =>
      call('edit_file', { path, old_string, new_string }, callId),
  };
}
