import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';

const endless = 'with recursive n(i) as (select 1 union all select i + 1 from n)';

async function shop(options = {}) {
  const made = await fixture(options);
  const path = join(made.workspace, 'shop.db');
  const database = new DatabaseSync(path);
  database.exec(`create table item (id integer, name text, photo blob, price real);
    insert into item values (9007199254740993, 'a;b', x'00ff', 1.5), (2, null, null, 9e999);
    create virtual table note using fts5(body); insert into note values ('red shoes');
    create virtual table place using rtree(id, x0, x1); insert into place values (1, 0, 1);`);
  database.close();
  const query = (query: string) => made.session.call('read_sqlite', { path: 'shop.db', query });
  return { ...made, path, query };
}

test('large integers, blobs, NULL and repeated column names come out right', async () => {
  const { query } = await shop();
  const { data, text } = await query('select *, 1 as id from item; -- all');
  expect(data).toEqual({
    columns: ['id', 'name', 'photo', 'price', 'id'],
    rows: [
      ['9007199254740993', 'a;b', "x'00ff'", 1.5, 1],
      [2, null, null, 'Infinity', 1],
    ],
    truncated: false,
  });
  expect(text).toContain('[2,null,null,"Infinity",1]\n(2 rows)');
});

test('whatever only reads is run', async () => {
  const { query } = await shop();
  for (const sql of [
    'pragma table_info(item)',
    'PRAGMA User_Version',
    'pragma integrity_check',
    "select name from pragma_table_info('item')",
    'explain query plan select * from item',
    "/* a; */ select ';' -- b; c",
    "select * from note where note match 'red'",
    'select * from place',
    "select value from json_each('[1]')",
  ]) {
    expect((await query(sql)).text, sql).toMatch(/\([1-9]\d* rows?\)$/);
  }
});

test('nothing else is, and no file changes or appears', async () => {
  const { query, path, workspace } = await shop();
  const before = readFileSync(path);
  for (const sql of [
    'delete from item',
    'with a as (select 1) insert into item (id) select * from a returning id',
    'delete from place_node',
    'drop table item',
    'create temp table t (a)',
    'pragma user_version = 7',
    'pragma journal_mode(wal)',
    `attach '${workspace}/other.db' as other`,
    `vacuum into '${workspace}/copy.db'`,
    "select load_extension('none')",
    'select 1; delete from item',
    'select 1\0; delete from item',
    '-- nothing',
  ]) {
    expect((await query(sql)).status, sql).toBe('failed');
  }
  expect(readFileSync(path).equals(before)).toBe(true);
  expect(readdirSync(workspace)).toEqual(['shop.db']);
});

test('rows are capped by count and by size, and a long cell says what is missing', async () => {
  const { query } = await shop({ sql: { maxRows: 50 } });
  const many = await query(`${endless} select i from n`);
  expect(many.text).toContain('[50]\n[Cut after 50 rows.');
  expect((await query(`${endless} select i from n limit 50`)).data).toMatchObject({ truncated: false });
  const wide = await query(`${endless} select hex(zeroblob(6000)) from n`);
  expect(wide.text).toContain('00 [2000 more characters]"]\n[Cut after 8 rows.');
});

test('an endless query ends at its deadline while other calls go on', async () => {
  const { query } = await shop({ sql: { timeoutMs: 3000 } });
  await Promise.all([query('select 1'), query('select 2')]);
  const stuck = query(`${endless} select count(*) from n`);
  expect((await Promise.race([stuck, query('select 1')])).status).toBe('done');
  expect((await stuck).status).toBe('timed-out');
  expect((await query('select 1')).status).toBe('done');
});

test('a path rule holds, and a file that is missing or no database is a clear error', async () => {
  const { session, query, workspace } = await shop({
    rules: [{ action: 'deny', path: 'shop.db' }],
    files: { 'a.txt': 'x'.repeat(200) },
  });
  expect((await query('select 1')).status).toBe('denied');
  const read = (path: string) => session.call('read_sqlite', { path, query: 'select * from sqlite_schema' });
  expect((await read('missing.db')).error?.code).toBe('not-found');
  expect((await read('a.txt')).error?.message).toContain('not a database');
  expect(readdirSync(workspace)).not.toContain('missing.db');
});

test('says so when not even one row fits', async () => {
  const { session } = await shop();
  const query = `select ${Array(12).fill('hex(zeroblob(5000))')}`;
  expect((await session.call('read_sqlite', { path: 'shop.db', query })).text).toContain('fewer columns');
});
