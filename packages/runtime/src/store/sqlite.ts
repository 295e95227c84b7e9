import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { setTimeout as delay } from 'node:timers/promises';
import type { Driver, Parameter, Sql } from './driver.ts';

const busyTimeoutMs = 10_000;
const watchIntervalMs = 50;

// SQLite waits for a lock by blocking the thread, so two connections of one process must take turns, and a
// read must not slip into an open transaction and see what may yet be rolled back.
let openTransaction: Promise<void> | undefined;

/** Changing the journal mode ignores the busy timeout, so processes that start together can collide. */
async function enterWalMode(database: DatabaseSync): Promise<void> {
  for (const deadline = Date.now() + busyTimeoutMs; ; await delay(10)) {
    try {
      return database.exec('PRAGMA journal_mode = WAL');
    } catch (error) {
      const busy = (error as { errcode?: number }).errcode === 5;
      if (!busy || Date.now() > deadline) throw error;
    }
  }
}

export async function sqliteDriver(path: string): Promise<Driver> {
  const database = new DatabaseSync(path, { timeout: busyTimeoutMs });
  await enterWalMode(database);
  // A longer log lets the index pages that every commit rewrites reach the main file less often.
  database.exec('PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 4000; PRAGMA cache_size = -16000');

  const statements = new Map<string, StatementSync>();
  function prepared(text: string): StatementSync {
    let statement = statements.get(text);
    if (!statement) {
      statement = database.prepare(text);
      statements.set(text, statement);
    }
    return statement;
  }
  const sql: Sql = {
    all: <Row>(text: string, ...parameters: Parameter[]) => prepared(text).all(...parameters) as Row[],
    run: (text, ...parameters) => Number(prepared(text).run(...parameters).changes),
  };
  let timer: NodeJS.Timeout | undefined;

  return {
    types: { integer: 'INTEGER', bytes: 'BLOB' },
    async all<Row>(text: string, ...parameters: Parameter[]): Promise<Row[]> {
      while (openTransaction) await openTransaction;
      return sql.all<Row>(text, ...parameters);
    },
    async transaction(work) {
      while (openTransaction) await openTransaction;
      const { promise, resolve } = Promise.withResolvers<void>();
      openTransaction = promise;
      try {
        sql.run('BEGIN IMMEDIATE');
        const value = await work(sql);
        sql.run('COMMIT');
        return value;
      } finally {
        openTransaction = undefined;
        resolve();
        if (database.isTransaction) sql.run('ROLLBACK');
      }
    },
    watch(watcher) {
      timer = setInterval(watcher.changed, watchIntervalMs).unref();
    },
    close() {
      clearInterval(timer);
      database.close();
    },
  };
}
