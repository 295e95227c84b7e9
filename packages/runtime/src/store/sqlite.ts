import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { setTimeout as delay } from 'node:timers/promises';
import type { Driver, Parameter, Sql } from './driver.ts';
import { Log, logSettings } from './sqlite-log.ts';
import { Notices } from './sqlite-notices.ts';

const busyTimeoutMs = 10_000;
/** How long SQLite itself may wait for a lock, which it does by blocking the thread. */
const blockingMs = 5;
const watchIntervalMs = 50;

// Two connections of one process take turns, and a read must not slip into an open transaction and see what may
// yet be rolled back.
let openTransaction: Promise<void> | undefined;

const isBusy = (error: unknown): boolean => ((error as { errcode?: number }).errcode ?? 0) % 256 === 5;

/** Waits for this process's open transaction and for other processes' locks, and lets other work go on meanwhile. */
async function inTurn<Value>(step: () => Value | Promise<Value>): Promise<Value> {
  for (let deadline: number | undefined; ; await delay(1)) {
    while (openTransaction) await openTransaction;
    try {
      return step();
    } catch (error) {
      deadline ??= Date.now() + busyTimeoutMs;
      if (!isBusy(error) || Date.now() > deadline) throw error;
    }
  }
}

/** Keeps this process's other readers and writers waiting from when `begin` succeeds until the work ends. */
async function alone<Value>(begin: () => unknown, work: () => Promise<Value>): Promise<Value> {
  const { promise, resolve } = Promise.withResolvers<void>();
  await inTurn(() => {
    begin();
    openTransaction = promise;
  });
  try {
    return await work();
  } finally {
    openTransaction = undefined;
    resolve();
  }
}

export async function sqliteDriver(path: string): Promise<Driver> {
  const database = new DatabaseSync(path, { timeout: blockingMs });
  for (const setting of [...logSettings, 'cache_size = -4000'])
    await inTurn(() => database.exec(`PRAGMA ${setting}`));

  const statements = new Map<string, StatementSync>();
  const prepared = (text: string): StatementSync =>
    statements.getOrInsertComputed(text, () => database.prepare(text));
  const sql: Sql = {
    all: <Row>(text: string, ...parameters: Parameter[]) => prepared(text).all(...parameters) as Row[],
    run: (text, ...parameters) => Number(prepared(text).run(...parameters).changes),
  };
  const notices = new Notices(`${path}-notices`);
  const log = new Log(database.location() ?? path, (work) => alone(() => {}, work));
  let timer: NodeJS.Timeout | undefined;
  let lastWriteMs = 0;

  return {
    types: { integer: 'INTEGER', bytes: 'BLOB' },
    all: <Row>(text: string, ...parameters: Parameter[]) => inTurn(() => sql.all<Row>(text, ...parameters)),
    transaction: (work) =>
      alone(
        () => sql.run('BEGIN IMMEDIATE'),
        async () => {
          try {
            const start = performance.now();
            const value = await work(sql);
            sql.run('COMMIT');
            lastWriteMs = performance.now() - start;
            return value;
          } finally {
            if (database.isTransaction) sql.run('ROLLBACK');
          }
        },
      ),
    sync: (busy) => log.sync(busy, lastWriteMs),
    watch(watcher) {
      timer = setInterval(() => {
        watcher.changed();
        for (const message of notices.receive()) watcher.received(message);
      }, watchIntervalMs).unref();
    },
    broadcast: (message) => notices.send(message),
    async close() {
      clearInterval(timer);
      await log.close();
      notices.close();
      database.close();
    },
  };
}
