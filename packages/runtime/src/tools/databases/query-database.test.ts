import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';
import { startMysql } from '../../../../../test/support/mysql.ts';
import { startPostgres } from '../../../../../test/support/postgres.ts';
import { loadDriver } from './driver.ts';

const folder = mkdtempSync(join(tmpdir(), 'countersign-test-'));
const outfile = join(folder, 'out');
const places: Record<string, { url: string } | { path: string }> = {
  sqlite: { path: join(folder, 'app.db') },
};

beforeAll(async () => {
  writeFileSync(join(folder, 'app.db'), '');
  const [postgres, mysql] = await Promise.all([startPostgres(), startMysql()]);
  Object.assign(places, {
    postgres: { url: postgres.url },
    mysql: { url: `${mysql.url}&multipleStatements=true` },
  });
  return () => Promise.all([postgres.stop(), mysql.stop()]);
});
afterAll(() => rmSync(folder, { recursive: true }));

async function connected(kind: string, options = {}) {
  const made = await fixture({
    connections: { reader: places[kind], writer: { ...places[kind], writable: true } },
    rules: [{ action: 'allow', tool: 'query_database' }],
    ...options,
  });
  const on = (connection_id: string) => (query: string, signal?: AbortSignal) =>
    made.session.call('query_database', { connection_id, query }, { signal });
  return { ...made, ask: on('reader'), change: on('writer') };
}

const digits = '(select 0 as d union all select 1 union all select 2 union all select 3 union all select 4)';
const manyRows = (joins: number) =>
  `select /*+ NO_BNL() */ 1 as n from ${Array.from({ length: joins }, (_, at) => `${digits} t${at}`).join(', ')}`;

const dialects = {
  sqlite: { blob: "x'00ff'", escapes: [`vacuum into '${outfile}'`, `attach '${outfile}' as o`] },
  postgres: {
    blob: "'\\x00ff'::bytea",
    escapes: [
      'with gone as (delete from guarded returning id) select * from gone',
      'explain analyze delete from guarded',
      'select * into copied from guarded',
      "select set_config('transaction_read_only', 'off', false)",
      'do $$ begin commit; delete from guarded; end $$',
      `copy guarded to '${outfile}'`,
      `/* /* */ select */ copy guarded to '${outfile}'`,
      `--\rcopy guarded to '${outfile}' --\nselect`,
    ],
  },
  mysql: {
    blob: "x'00ff'",
    escapes: [
      'with one as (select 1) delete from guarded',
      'set global read_only = 1',
      `select * from guarded into outfile '${outfile}'`,
      '/*! create table copied as */ select 1 as a',
    ],
  },
};

describe.each(Object.entries(dialects))('%s', (kind, { blob, escapes }) => {
  test('a writable connection writes, and values come out exactly', async () => {
    const { ask, change } = await connected(kind);
    await change('create table item (id bigint, name text, sold date, price decimal(20, 2))');
    const written = await change(
      "insert into item values (9007199254740993, 'é😀?', '2024-03-01', null), (2, '', null, null)",
    );
    expect(written).toMatchObject({ text: 'Changed 2 rows.', data: { changes: 2 } });
    expect((await ask(`-- all\nselect item.*, ${blob} as id from item order by 1 desc;`)).data).toEqual({
      columns: ['id', 'name', 'sold', 'price', 'id'],
      rows: [
        ['9007199254740993', 'é😀?', '2024-03-01', null, "x'00ff'"],
        [2, '', null, null, "x'00ff'"],
      ],
      truncated: false,
    });
    expect((await ask('select name from item where id = 0')).text).toBe('["name"]\n(0 rows)');
    expect((await ask('select * from missing')).error).toMatchObject({
      code: 'sql-error',
      message: expect.stringContaining('missing'),
    });
  });

  test('nothing changes through a read-only connection, nor by a second statement', async () => {
    const { ask, change } = await connected(kind);
    await change('create table guarded (id int)');
    await change('insert into guarded values (1)');
    const insert = 'insert into guarded values (2)';
    for (const sql of [
      insert,
      `commit; ${insert}`,
      `select 1; commit; ${insert}`,
      'drop table guarded',
      ...escapes,
    ]) {
      expect((await ask(sql)).status, sql).toBe('failed');
    }
    expect((await change(`${insert}; ${insert}`)).status).toBe('failed');
    expect((await ask('select * from guarded')).data).toMatchObject({ rows: [[1]] });
    expect(existsSync(outfile)).toBe(false);
  });

  test('does not pretend to begin or roll back a transaction', async () => {
    const { change } = await connected(kind);
    for (const sql of ['BEGIN;', '/* safe */ start transaction', 'rollback'])
      expect((await change(sql)).error?.code).toBe('no-transactions');
  });

  test('a huge result is cut without being read to its end', async () => {
    const { ask } = await connected(kind, { sql: { maxRows: 3 } });
    const sql = kind === 'postgres' ? 'select generate_series(1, 1e12) * 0 + 1 = 1' : manyRows(16);
    const row = [kind === 'postgres' ? true : 1];
    expect((await ask(sql)).data).toMatchObject({ rows: [row, row, row], truncated: true });
    expect((await ask('select 1')).status).toBe('done');
  });
});

test('PostgreSQL gives its hints, and counts as changed only what was', async () => {
  const { change } = await connected('postgres');
  expect((await change('select relnam from pg_class')).text).toContain('"pg_class.relname"');
  expect((await change('select from pg_class')).text).toBe('Done.');
});

test('a PostgreSQL superuser only reads through a read-only connection', async () => {
  const { ask, change } = await connected('postgres');
  const rowsOf = async (result: ReturnType<typeof ask>) => ((await result).data as { rows: unknown }).rows;
  expect(await rowsOf(change('show is_superuser'))).toEqual([['on']]);
  await change("select lo_from_bytea(7, 'x')");
  await change(`create function dump() returns int language sql as $$ select lo_export(7, '${outfile}') $$`);
  for (const sql of [
    `select lo_export(7, '${outfile}')`,
    'select dump()',
    'select pg_switch_wal()',
    "select set_config('role', 'none', true), dump()",
    `select U&"set\\005fconfig"('role', 'none', true), dump()`,
    "select query_to_xml('select set_' || 'config(''role'', ''none'', true)', true, true, ''), dump()",
    "select pg_create_physical_replication_slot('kept')",
  ]) {
    expect((await ask(sql)).status, sql).toBe('failed');
  }
  expect(existsSync(outfile)).toBe(false);

  await change('create schema authorization current_user');
  await change('create table own as select 1 as n');
  expect(await rowsOf(ask('select n from own'))).toEqual([[1]]);
  await change('alter table own enable row level security');
  expect((await ask('select n from own')).text).toContain('row-level security');
});

test.each(['sqlite', 'postgres'])('%s: a write whose returned rows are cut is still whole', async (kind) => {
  const { ask, change } = await connected(kind, { sql: { maxRows: 3 } });
  await change('create table filled (n int)');
  expect((await change(`insert into filled ${manyRows(3)} returning n`)).data).toMatchObject({
    truncated: true,
  });
  expect((await ask('select count(*) from filled')).data).toMatchObject({ rows: [[125]] });
});

test('sqlite: a writable connection still cannot reach other files', async () => {
  const { change } = await connected('sqlite');
  for (const sql of dialects.sqlite.escapes) expect((await change(sql)).error?.code).toBe('not-permitted');
  expect((await change('vacuum')).status).toBe('done');
});

test.each([
  ['postgres', 'select pg_sleep(600)', "select 1 from pg_stat_activity where query like 'select pg_sleep%'"],
  [
    'mysql',
    'select sleep(600)',
    "select 1 from information_schema.processlist where info like 'select sleep%'",
  ],
])('%s: a cancelled statement stops on the server too', async (kind, slow, running) => {
  const { ask } = await connected(kind, { sql: { timeoutMs: 600_000 } });
  const controller = new AbortController();
  const stuck = ask(slow, controller.signal);
  await expect.poll(async () => (await ask(running)).text).toContain('(1 row)');
  controller.abort();
  expect((await stuck).status).toBe('cancelled');
  await expect.poll(async () => (await ask(running)).text).toContain('(0 rows)');
});

test.each(['postgres', 'mysql'])(
  '%s: it asks, and credentials reach no card, result or stored row',
  async (kind) => {
    const good = new URL((places[kind] as { url: string }).url);
    const bad = Object.assign(new URL(good), { username: 'hidden-user', password: 'hidden-password' });
    const { session, answer, runtime, dataDir } = await fixture({
      connections: { good: { url: good.href }, bad: { url: bad.href } },
    });
    const call = async (connection_id: string) =>
      Promise.all([session.call('query_database', { connection_id, query: 'select 1' }), answer()]);
    const seen = [await call('good'), await call('bad')];
    expect(seen).toMatchObject([
      [
        { status: 'done' },
        { preview: { kind: 'sql', query: 'select 1', database: 'good', writable: false } },
      ],
      [{ error: { code: 'connection-failed' } }, { summary: 'Query bad' }],
    ]);
    await runtime.close();
    const stored = readdirSync(dataDir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
      .join('');
    expect(stored).toContain('select 1');
    expect(JSON.stringify(seen) + stored).not.toMatch(new RegExp(`hidden-|${good.password}`));
  },
);

test('an unknown connection lists the known ones, and a bad one is refused at start-up', async () => {
  const { session } = await connected('sqlite');
  const { error } = await session.call('query_database', { connection_id: 'constructor', query: 'select 1' });
  expect(error?.message).toContain('reader (SQLite, read-only); writer (SQLite, writable)');
  await expect(fixture({ connections: { odd: { url: 'redis://127.0.0.1' } } })).rejects.toThrow(
    'connections.odd',
  );
});

test('a missing driver says what to install', async () => {
  const name = 'a-driver-that-is-not-installed';
  await expect(loadDriver(name, () => import(name))).rejects.toThrow(`npm install ${name}`);
});
