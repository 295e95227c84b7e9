import { serve } from '../../subprocess/serve.ts';
import { queryMysql } from './mysql.ts';
import { queryPostgres } from './postgres.ts';
import type { Query } from './query.ts';
import { querySqlite } from './sqlite.ts';

const engines = { sqlite: querySqlite, postgres: queryPostgres, mysql: queryMysql };

serve('sql-error', async (query: Query) => engines[query.kind](query));
