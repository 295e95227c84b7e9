import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { allowProbe, probe } from '../../../../test/support/probe.ts';
import { appendEvent } from './events.ts';
import { sqliteDriver } from './sqlite.ts';
import { Store } from './store.ts';

/** A real store, whose disk does `disk.wait` before each sync. */
async function setUp() {
  const path = join((await fixture()).dataDir, 'other.db');
  const disk = { wait: (): unknown => undefined };
  async function open() {
    const driver = await sqliteDriver(path);
    return { ...driver, sync: async (busy) => Promise.resolve(disk.wait()).then(() => driver.sync(busy)) };
  }
  async function openStore() {
    const store = await Store.open(await open());
    onTestFinished(() => store.close());
    return store;
  }
  return { path, disk, open, openStore };
}

const set = (store, value) =>
  store.commit((tx) => appendEvent(tx, 'runtime', { type: 'state', key: 'n', value }));

it("tells of nothing before it is on disk, and then of all in order, another process's events too", async () => {
  const { disk, openStore } = await setUp();
  const [store, other] = [await openStore(), await openStore()];
  const told = [];
  store.eventListeners.add(({ event }) => told.push(event.value));
  const { promise, resolve } = Promise.withResolvers();
  disk.wait = () => promise;
  const stored = () => other.all('SELECT seq FROM events');

  const commits = Array.from({ length: 100 }, (_, n) => set(store, n).then(() => told.includes(n)));
  await expect.poll(stored).toHaveLength(100);
  disk.wait = () => undefined;
  await set(other, 100);
  commits.push(set(store, 101).then(() => told.includes(101)));
  expect([told, await Promise.race([...commits, 'none resolved'])]).toEqual([[], 'none resolved']);

  resolve();
  expect(await Promise.all(commits)).toEqual(Array(101).fill(true));
  expect(told).toEqual(Array.from({ length: 102 }, (_, n) => n));
});

it('runs nothing once a sync has failed, although the next would succeed', async () => {
  const { disk, open } = await setUp();
  const { tool, runs } = probe();
  const logger = { info() {}, error() {} };
  const { session } = await fixture({ tools: [tool], rules: allowProbe, store: open, logger });
  disk.wait = () => Promise.reject(new Error('EIO'));
  const first = await session.call('probe');
  disk.wait = () => undefined;
  for (const { error } of [first, await session.call('probe')])
    expect([error.code, error.message]).toEqual(['store-failed', 'The store failed: EIO']);
  expect(runs).toEqual([]);
});

it('merges a long log into the main file while commits go on, and starts it over', async () => {
  const { path, openStore } = await setUp();
  const store = await openStore();
  const bytes = randomBytes(2 ** 20);
  const add = (n) =>
    store.commit(async (tx) => tx.run('INSERT INTO contents VALUES (?, NULL, 0, 0, 0, ?)', `${n}`, bytes));
  for (let n = 0; n < 24; n++) await add(n);
  await expect.poll(() => set(store, 0).then(() => statSync(`${path}-wal`).size)).toBe(2 ** 24);
  expect(statSync(path).size).toBeGreaterThan(2 ** 24);
  expect(await store.all('SELECT count(*) AS n FROM contents WHERE bytes = ?', bytes)).toEqual([{ n: 24 }]);
  expect(await store.all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
});
