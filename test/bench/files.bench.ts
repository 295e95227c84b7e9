import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { createConnection, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { connect } from '../support/socket.ts';
import { startBareServer } from './bare-server.ts';
import { largeProject, sourceLines } from './large-project.ts';
import { type Benchmark, type Row, race } from './measure.ts';

/** Countersign in a process of its own, as the peer is. It tells its peak memory when asked. */
async function startOurs(workspace: string, dataDir: string) {
  const script = `
    const { createRuntime } = await import('@countersign/runtime');
    const { createServer } = await import('@countersign/runtime/server');
    const [workspace, dataDir] = process.argv.slice(1);
    const runtime = await createRuntime({ workspace, dataDir, rules: [{ action: 'allow', path: '**' }] });
    const server = createServer(runtime);
    process.on('message', () => process.send(process.resourceUsage().maxRSS / 1024));
    process.send({ url: (await server.listen()).url, token: server.tokens.agent });`;
  const child = spawn(
    process.execPath,
    [...process.execArgv, '--input-type=module', '-e', script, workspace, dataDir],
    {
      cwd: import.meta.dirname,
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    },
  );
  const [{ url, token }] = await once(child, 'message');
  const client = await connect(url, token);
  return {
    async call(tool: string, input: unknown): Promise<string> {
      const { status, text } = await client.call(tool, input);
      assert.equal(status, 'done', text);
      return text;
    },
    peakMegabytes: async (): Promise<number> =>
      (await Promise.all([once(child, 'message'), child.send('')]))[0][0],
    [Symbol.dispose]: () => void child.kill(),
  };
}

/** The peer speaks over its standard streams, so it gets a loopback socket as those, with no relay between. */
async function startPeer(workspace: string) {
  const listener = createTcpServer({ noDelay: true, pauseOnConnect: true }).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const socket = createConnection({ port: listener.address().port, host: '127.0.0.1', noDelay: true });
  const [theirs] = await once(listener, 'connection');
  const program = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'));
  const child = spawn(process.execPath, [program, workspace], { stdio: [theirs, theirs, 'ignore'] });
  theirs.destroy();
  listener.close();
  const replies = createInterface({ input: socket })[Symbol.asyncIterator]();
  let id = 0;
  async function request(method: string, params: unknown) {
    socket.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    return JSON.parse((await replies.next()).value).result;
  }
  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  return {
    async call(name: string, input: unknown): Promise<string> {
      const { content, isError } = await request('tools/call', { name, arguments: input });
      assert(!isError, content[0].text);
      return content[0].text;
    },
    [Symbol.dispose]: () => void child.kill(),
  };
}

const benchmark: Benchmark = async () => {
  using project = largeProject();
  const { workspace, dataDir } = project;
  const at = (name: string): string => join(workspace, name);
  writeFileSync(at('small.ts'), sourceLines(250));
  for (const name of ['ours.ts', 'theirs.ts']) writeFileSync(at(name), sourceLines(50_000));
  using ours = await startOurs(workspace, dataDir);
  using peer = await startPeer(workspace);
  const row = (work: string, [value, theirs]: number[], faster?: number): Row => ({
    work,
    ours: value,
    unit: 'ms',
    peer: { name: '@modelcontextprotocol/server-filesystem', value: theirs },
    target: faster ? { faster } : undefined,
  });

  const small = { path: at('small.ts') };
  const read = await race(
    1000,
    () => ours.call('read_file', small),
    () => peer.call('read_text_file', small),
  );

  using bare = await startBareServer(join(dataDir, 'bare.db'));
  const floor = await race(
    1000,
    () => bare.call('read_file', small),
    () => peer.call('read_text_file', small),
  );

  const before = await ours.peakMegabytes();
  const block = Buffer.from(`${'x'.repeat(127)}\n`.repeat(2 ** 16));
  const log = openSync(at('huge.log'), 'w');
  for (let written = 0; written < 2 ** 31; ) written += writeSync(log, block);
  closeSync(log);
  assert.match(await ours.call('read_file', { path: 'huge.log', offset: 2 ** 24 }), /^16777216\tx+$/);
  const growth = (await ours.peakMegabytes()) - before;
  writeFileSync(at('huge.log'), '');

  const change = (round: number) => [`value${1000 + round * 700} =`, `renamed${round} =`];
  const edit = await race(
    50,
    (round) =>
      ours.call('edit_file', { path: 'ours.ts', old_string: change(round)[0], new_string: change(round)[1] }),
    (round) =>
      peer.call('edit_file', {
        path: at('theirs.ts'),
        edits: [{ oldText: change(round)[0], newText: change(round)[1] }],
      }),
  );

  const hundred = (text: string): void => assert.equal(text.split('\n').length, 100);
  const find = await race(
    5,
    async () => hundred(await ours.call('find_files', { pattern: '**/*.test.ts' })),
    async () => hundred(await peer.call('search_files', { path: workspace, pattern: '**/*.test.ts' })),
  );

  return [
    row('`read_file` of 10 KB, over a socket', read, 2),
    row('The floor for that: a bare server that reads the file and syncs one row', floor),
    row('`edit_file` in 50,000 lines, over a socket', edit, 2),
    row('`find_files` in 20,000 files, over a socket', find, 20),
    {
      work: 'Growth of peak memory on reading the last line of 2 GB',
      ours: growth,
      unit: 'MB',
      target: { under: 50 },
    },
  ];
};

export default benchmark;
