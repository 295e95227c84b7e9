import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { DatabaseSync } from 'node:sqlite';
import { createRuntime } from '@countersign/runtime';
import { certificate } from '../support/certificate.ts';
import { startPostgres } from '../support/postgres.ts';
import { type Benchmark, type Row, race } from './measure.ts';

const section =
  '<h2>Part</h2><p>Some <b>bold</b> words and <a href="/next">a link</a>.</p><ul><li>One<li>Two</ul>\n';
const pages = { '/small': Buffer.alloc(20_000, section), '/large': Buffer.alloc(4_000_000, section) };

const benchmark: Benchmark = async () => {
  const root = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const workspace = join(root, 'workspace');
  mkdirSync(workspace);
  const database = new DatabaseSync(join(workspace, 'app.db'));
  database.exec(`create table item as with recursive n(i) as (select 1 union all select i + 1 from n limit 1000000)
    select i as id, 'item ' || i as name from n`);
  database.close();

  const site = createServer({ key: certificate, cert: certificate }, ({ url = '' }, response) =>
    response.setHeader('content-type', 'text/html').end(pages[url]),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const origin = `https://docs.test:${(site.address() as AddressInfo).port}`;
  const postgres = await startPostgres();
  const runtime = await createRuntime({
    workspace,
    dataDir: join(root, 'data'),
    mode: 'full-access',
    toolPack: true,
    connections: { app: { url: postgres.url } },
    web: { resolve: async () => ['127.0.0.1'], ca: certificate, internalHosts: ['docs.test'] },
  });

  const calls: [work: string, tool: string, input: object][] = [
    ['a page of 20 KB', 'web_fetch', { url: `${origin}/small` }],
    ['a page of 4 MB', 'web_fetch', { url: `${origin}/large` }],
    ['one row', 'read_sqlite', { path: 'app.db', query: 'select * from item where rowid = 7' }],
    ['a million rows, capped', 'read_sqlite', { path: 'app.db', query: 'select * from item' }],
    ['one row of PostgreSQL', 'query_database', { connection_id: 'app', query: 'select 1' }],
    ['100 KB of numbers', 'json', { text: `[${'1.0,'.repeat(24_000)}1]` }],
  ];
  try {
    const session = await runtime.openSession({ id: 'main' });
    const delay = monitorEventLoopDelay({ resolution: 1 });
    const rows: Row[] = [];
    delay.enable();
    for (const [work, tool, input] of calls) {
      const [ours] = await race(9, async () => {
        const { error } = await session.call(tool, input);
        if (error) throw new Error(error.message);
      });
      rows.push({ work: `\`${tool}\`: ${work}`, ours, unit: 'ms' });
    }
    const work = 'Longest stall of the event loop during those calls, the first ones included';
    return [...rows, { work, ours: delay.max / 1e6, unit: 'ms', target: { under: 50 } }];
  } finally {
    site.close();
    await Promise.all([runtime.close(), postgres.stop()]);
    rmSync(root, { recursive: true });
  }
};

export default benchmark;
