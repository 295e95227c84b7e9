import { z } from 'zod';
import { say } from '../../phrase.ts';
import { displayPath } from '../../workspace/paths.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool } from '../tool.ts';
import type { Limits } from './options.ts';
import { type QueryPool, queryOutput, queryResultSchema, statementSchema } from './query.ts';

export function readSqlite(pool: QueryPool, limits: Limits): Tool {
  return defineTool({
    name: 'read_sqlite',
    description: `Run one reading statement on a SQLite file. Gives up to ${limits.maxRows} rows.`,
    guide:
      'Learn the tables first: SELECT name, sql FROM sqlite_schema. Only SELECT, EXPLAIN and PRAGMAs that read ' +
      "will run. Integers beyond 2^53 come as text, and blobs as x'hex'.",
    input: z.strictObject({
      path: z.string().min(1).describe('The database file, from the workspace root or absolute'),
      query: statementSchema.describe('One SELECT, EXPLAIN or reading PRAGMA'),
    }),
    output: queryResultSchema,
    sideEffect: 'read',
    timeoutMs: limits.timeoutMs,
    plan({ path, query }, { locate, workspace }) {
      const location = locate(path, 'read');
      const database = displayPath(workspace, location.path);
      return {
        summary: say('database.read', 'Query {database}', { database }),
        effects: [{ kind: 'read', ...location }],
        preview: { kind: 'sql', query, database, writable: false },
        work: location.realPath,
      };
    },
    execute: async ({ input, plan, signal }) =>
      queryOutput(
        await pool.run(
          { ...limits, kind: 'sqlite', target: plan.work, writable: false, sql: input.query },
          signal,
        ),
      ),
  });
}
