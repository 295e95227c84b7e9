import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as delay } from 'node:timers/promises';
import { createRuntime, type Session } from '@countersign/runtime';
import { certificate } from '../support/certificate.ts';
import { startPostgres } from '../support/postgres.ts';
import { sourceLines } from './large-project.ts';
import { type Benchmark, type Row, race } from './measure.ts';
import { scratch } from './scratch.ts';

interface Bench {
  session: Session;
  /** How many times the usual size. */
  scale: number;
  origin: string;
  write(path: string, content: string | Buffer): void;
  call(tool: string, input: object): Promise<Record<string, string>>;
}

type Step = (round: number) => Promise<unknown>;
/** Prepares the work at one scale, and gives what is timed. */
type Work = (bench: Bench) => Step | Promise<Step>;

const rounds = 7;
const section =
  '<h2>Part</h2><p>Some <b>bold</b> words and <a href="/next">a link</a>.</p><ul><li>One<li>Two</ul>\n';
const png = (bytes: number): Buffer => Buffer.alloc(bytes, '89504e470d0a1a0a', 'hex');
const component = (rows: number, round: number): string =>
  `export default () => <main>${`<p title="${round}">Row</p>\n`.repeat(rows)}</main>;`;

/** The same call in each round, or one that is made from the round's number. */
const calling =
  (
    tool: string,
    input: (scale: number, round: number) => object,
    prepare?: (bench: Bench) => unknown,
  ): Work =>
  async (bench) => {
    await prepare?.(bench);
    return (round) => bench.call(tool, input(bench.scale, round));
  };

const renaming = (path: string, line: number) => ({
  path,
  old_string: `value${line} =`,
  new_string: `new${line} =`,
});
const patchOf = (path: string, line: number): string =>
  `--- a/${path}\n+++ b/${path}\n@@\n-${sourceLines(line + 1)
    .split('\n')
    .at(-2)}\n+// gone\n`;

const works: Record<string, Work> = {
  '`read_file`, 200 lines': calling(
    'read_file',
    () => ({ path: 'read.ts' }),
    ({ write, scale }) => write('read.ts', sourceLines(200 * scale)),
  ),
  '`view_image`, 300 KB': calling(
    'view_image',
    () => ({ path: 'a.png' }),
    ({ write, scale }) => write('a.png', png(300_000 * scale)),
  ),
  '`list_directory`, 1,000 files': calling('list_directory', () => ({ path: 'src', limit: 10_000 })),
  '`find_files`, 1,000 files': calling('find_files', () => ({ pattern: '**/file7.ts' })),
  '`search_codebase`, 1,000 files': calling('search_codebase', () => ({ pattern: 'compute\\(\\d*77, 3\\)' })),
  '`write_file`, 500 lines': calling('write_file', (scale, round) => ({
    path: `new/${round}.ts`,
    content: sourceLines(500 * scale, round),
  })),
  '`edit_file`, 1,000 lines': calling(
    'edit_file',
    (_, round) => renaming('edit.ts', 500 + round),
    ({ write, scale }) => write('edit.ts', sourceLines(1000 * scale)),
  ),
  '`apply_patch`, 3 files': calling(
    'apply_patch',
    (scale, round) => ({
      patch: Array.from({ length: 3 * scale }, (_, at) => patchOf(`p/${at}`, round)).join(''),
    }),
    ({ write, scale }) =>
      Array.from({ length: 3 * scale }, (_, at) => write(`p/${at}`, sourceLines(300, 0) + at)),
  ),
  '`run_command` in the sandbox, 1,000 files and 500 lines of output': calling('run_command', (scale) => ({
    command: `seq ${500 * scale}`,
  })),
  '`task_output`, a page of 5,000 lines': async ({ call, scale }) => {
    const { taskId } = await call('run_command', { command: `seq ${5000 * scale}` });
    return () => call('task_output', { task_id: taskId, offset: 2000 * scale });
  },
  'A background task and `task_stop`, 1,000 files':
    ({ call }) =>
    async () => {
      const { taskId } = await call('run_command', { command: 'echo up; sleep 60', background: true });
      while (!(await call('task_output', { task_id: taskId })).output) await delay(1);
      await call('task_stop', { task_id: taskId });
    },
  '`create_checkpoint`, a command that changes 20 files, and the rewind':
    ({ call, session, scale }) =>
    async () => {
      const { id } = await call('create_checkpoint', { label: 'start' });
      await call('run_command', { command: `sed -i s/const/let/ src/${scale === 1 ? '0' : '?'}/*` });
      assert.equal((await session.rewind(id)).files.length, 20 * scale);
    },
  '`web_fetch`, 100 KB': (bench) => () =>
    bench.call('web_fetch', { url: `${bench.origin}/${100_000 * bench.scale}` }),
  '`web_search`, with an engine of the host': calling('web_search', (scale) => ({ query: `${10 * scale}` })),
  '`read_sqlite`, 50 rows': calling('read_sqlite', (scale) => ({
    path: 'app.db',
    query: `select * from item limit ${50 * scale}`,
  })),
  '`query_database`, 50 rows of PostgreSQL': calling('query_database', (scale) => ({
    connection_id: 'app',
    query: `select n, md5(n::text) from generate_series(1, ${50 * scale}) n`,
  })),
  '`update_memory`, 5 KB': calling('update_memory', (scale, round) => ({
    content: sourceLines(110 * scale, round),
  })),
  '`memory_append`, to 5 KB': calling('memory_append', (_, round) => ({ note: `Note ${round}` })),
  '`memory_view`, 5 KB': calling('memory_view', () => ({})),
  '`artifact_create`, 10 KB of JSX': calling('artifact_create', (scale, round) => ({
    kind: 'jsx',
    content: component(500 * scale, round),
  })),
  '`artifact_update`, 10 KB of JSX': calling('artifact_update', (scale, round) => ({
    id: 'artifact',
    content: component(500 * scale, -round),
  })),
  '`artifact_list`, 10 artifacts': calling(
    'artifact_list',
    () => ({}),
    async ({ call, scale }) => {
      for (let at = 10; at <= 10 * scale; at++)
        await call('artifact_create', { kind: 'html', id: `a${at}`, content: '<p>' });
    },
  ),
  '`text`, 10 KB': calling('text', (scale) => ({ operation: 'sort_lines', text: sourceLines(220 * scale) })),
  '`json`, 10 KB': calling('json', (scale) => ({ text: `[${'1.0,'.repeat(2400 * scale)}1]` })),
  '`hash`, 10 KB': calling('hash', (scale) => ({ text: sourceLines(220 * scale) })),
  '`time`': calling('time', () => ({ time_zone: 'Asia/Tokyo' })),
  '`wdk_scaffold_kmdf`': calling('wdk_scaffold_kmdf', (_, round) => ({ name: `Driver${round}` })),
};

async function open(scale: number, origin: string, url: string): Promise<Bench & AsyncDisposable> {
  const { workspace, dataDir } = scratch();
  function write(path: string, content: string | Buffer): void {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), content);
  }
  for (let at = 0; at < 1000 * scale; at++)
    write(`src/${Math.floor(at / 20)}/file${at % 20}.ts`, sourceLines(30, at));
  using database = new DatabaseSync(join(workspace, 'app.db'));
  database.exec(`create table item as with recursive n(i) as (select 1 union all select i + 1 from n limit 10000)
    select i as id, 'item ' || i as name from n`);
  const search = async (count: string) =>
    Array.from({ length: Number(count) }, () => ({ title: 'Title', url: origin, snippet: section }));
  const runtime = await createRuntime({
    ...{ workspace, dataDir, mode: 'full-access', toolPack: true, drivers: true },
    connections: { app: { url } },
    web: { search, resolve: async () => ['127.0.0.1'], ca: certificate, internalHosts: ['docs.test'] },
  });
  const session = await runtime.openSession();
  async function call(tool: string, input: object) {
    const { status, text, data } = await session.call(tool, input);
    assert.equal(status, 'done', text);
    return data;
  }
  return { session, scale, origin, write, call, [Symbol.asyncDispose]: () => runtime.close() };
}

async function longestStall(work: string, run: () => Promise<unknown>): Promise<Row> {
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  await delay(5);
  await run();
  await delay(5);
  stalls.disable();
  return {
    work: `Longest stall of the event loop: ${work}`,
    ours: stalls.max / 1e6,
    unit: 'ms',
    target: { under: 50 },
  };
}

async function atTheLimits({ write, call, session }: Bench): Promise<Row[]> {
  write('large.ts', sourceLines(380_000));
  write('wide.ts', Buffer.from(`\ufeff${sourceLines(190_000)}`, 'utf16le'));
  write('same.txt', 'a'.repeat(500_000));
  const repetitive = {
    path: 'same.txt',
    old_string: `${'a'.repeat(500)}b${'a'.repeat(500)}`,
    new_string: '',
  };
  const patch = patchOf('large.ts', 9);
  const content = sourceLines(250_000);
  write('large.png', png(19e6));
  globalThis.gc?.();
  return [
    await longestStall('changes to 18 MB in UTF-8 and UTF-16', async () => {
      await call('edit_file', renaming('large.ts', 200_000));
      await call('apply_patch', { patch });
      await call('edit_file', renaming('wide.ts', 100_000));
    }),
    await longestStall('an `old_string` that repeats itself', () => session.call('edit_file', repetitive)),
    await longestStall('`write_file` of 11 MB', () => call('write_file', { path: 'new.ts', content })),
    await longestStall('`view_image` of 19 MB', () => call('view_image', { path: 'large.png' })),
  ];
}

const benchmark: Benchmark = async () => {
  const site = createServer({ key: certificate, cert: certificate }, ({ url = '' }, response) =>
    response.setHeader('content-type', 'text/html').end(Buffer.alloc(Number(url.slice(1)), section)),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const origin = `https://docs.test:${(site.address() as AddressInfo).port}`;
  const postgres = await startPostgres();
  try {
    await using usual = await open(1, origin, postgres.url);
    await using tenfold = await open(10, origin, postgres.url);
    const rows: Row[] = [];
    for (const [work, prepare] of Object.entries(works)) {
      const [value, ours] = await race(rounds, await prepare(usual), await prepare(tenfold));
      rows.push({ work: `Ten times the usual: ${work}`, ours, unit: 'ms', peer: { name: 'usual', value } });
    }
    return [...rows, ...(await atTheLimits(usual))];
  } finally {
    site.close();
    await postgres.stop();
  }
};

export default benchmark;
