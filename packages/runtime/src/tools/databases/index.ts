import { SubprocessPool } from '../../subprocess/pool.ts';
import type { Toolset } from '../toolset.ts';
import type { DatabaseOptions } from './options.ts';
import type { QueryPool } from './query.ts';
import { queryDatabase } from './query-database.ts';
import { readSqlite } from './read-sqlite.ts';

export { databaseOptionsSchema } from './options.ts';

export function databaseTools({ connections, sql }: DatabaseOptions): Toolset {
  const pool: QueryPool = new SubprocessPool(import.meta.filename, 'query-process');
  return {
    tools: [readSqlite(pool, sql), queryDatabase(pool, sql, new Map(Object.entries(connections)))],
    close: () => pool.close(),
  };
}
