import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import type { Driver } from './driver.ts';
import { sqliteDriver } from './sqlite.ts';
import { Store } from './store.ts';

export interface StoreOptions {
  /** Holds the store and the checkpoints. Defaults to the user's data folder; never inside a workspace. */
  dataDir?: string;
  /** Another database in place of SQLite: `postgres(url)` from `@countersign/runtime/postgres`. */
  store?: () => Driver | Promise<Driver>;
}

export function defaultDataDir(): string {
  return envPaths('countersign', { suffix: '' }).data;
}

export const sqlitePath = (dataDir: string): string => join(dataDir, 'countersign.db');

export async function openStore({ dataDir = defaultDataDir(), store }: StoreOptions): Promise<Store> {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  return Store.open(await (store ? store() : sqliteDriver(sqlitePath(dataDir))));
}
