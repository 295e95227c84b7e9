import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { connectMcp } from '@countersign/adapters/mcp';
import { createRuntime } from '@countersign/runtime';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { sourceLines } from './large-project.ts';
import { type Benchmark, race } from './measure.ts';
import { scratch } from './scratch.ts';

const peerName = '@modelcontextprotocol/server-filesystem';

async function start(args: string[]) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  return {
    async call(name: string, input: Record<string, unknown>): Promise<void> {
      const { content, isError } = await client.callTool({ name, arguments: input });
      assert(!isError, content[0].text);
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

const benchmark: Benchmark = async () => {
  const { root, workspace, dataDir } = scratch();
  const at = (name: string): string => join(workspace, name);
  writeFileSync(at('small.ts'), sourceLines(250));
  for (const name of ['ours.ts', 'theirs.ts']) writeFileSync(at(name), sourceLines(50_000));
  const config = join(root, 'config.json');
  writeFileSync(config, JSON.stringify({ rules: [{ action: 'allow', path: '**' }] }));

  const peerArgs = [fileURLToPath(import.meta.resolve(`${peerName}/dist/index.js`)), workspace];
  await using peer = await start(peerArgs);
  await using ours = await start([
    join(import.meta.dirname, '../../bin/countersign.js'),
    ...['mcp', '--no-open', '--workspace', workspace, '--data-dir', dataDir, '--config', config],
  ]);

  const small = { path: at('small.ts') };
  const read = await race(
    1000,
    () => ours.call('read_file', small),
    () => peer.call('read_text_file', small),
  );

  const change = (round: number) => ({
    oldText: `value${1000 + round * 700} =`,
    newText: `renamed${round} =`,
  });
  const edit = await race(
    50,
    (round) => {
      const { oldText, newText } = change(round);
      return ours.call('edit_file', { path: 'ours.ts', old_string: oldText, new_string: newText });
    },
    (round) => peer.call('edit_file', { path: at('theirs.ts'), edits: [change(round)] }),
  );

  // Each side has a server of its own, so that neither is warmer.
  const rules = [{ action: 'allow', tool: 'mcp:files:*' }];
  const runtime = await createRuntime({ workspace, dataDir: join(root, 'client-data'), rules });
  const session = await runtime.openSession();
  await using direct = await start(peerArgs);
  await using _ = await connectMcp(runtime, 'files', { command: process.execPath, args: peerArgs });
  const governed = await race(
    1000,
    async () => assert.equal((await session.call('mcp:files:read_text_file', small)).status, 'done'),
    () => direct.call('read_text_file', small),
  );
  await runtime.close();

  const row = (work: string, [value, theirs]: number[], name: string) => ({
    work,
    ours: value,
    unit: 'ms',
    peer: { name, value: theirs },
  });
  return [
    row('`read_file` of 10 KB, through `countersign mcp`', read, peerName),
    row('`edit_file` in 50,000 lines, through `countersign mcp`', edit, peerName),
    row("An MCP server's read of 10 KB, through `connectMcp`", governed, 'a direct call'),
  ];
};

export default benchmark;
