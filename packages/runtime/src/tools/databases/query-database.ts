import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { sha256 } from '../../sha256.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool } from '../tool.ts';
import type { Connection, Limits } from './options.ts';
import { type QueryPool, queryOutput, queryResultSchema, statementSchema } from './query.ts';
import { assertNoTransaction } from './statement.ts';

const dialects = { sqlite: 'SQLite', postgres: 'PostgreSQL', mysql: 'MySQL' };

export function queryDatabase(pool: QueryPool, limits: Limits, connections: Map<string, Connection>): Tool {
  const entries = [...connections].map(([id, { kind, writable, description }]) => {
    const access = writable ? 'writable' : 'read-only';
    return `${id} (${dialects[kind]}, ${access})${description ? `: ${description}` : ''}`;
  });
  const offered = entries.length > 0 ? `Connections: ${entries.join('; ')}` : 'No connection is registered.';

  return defineTool({
    name: 'query_database',
    description: `Run one SQL statement on a registered database. Gives up to ${limits.maxRows} rows. ${offered}`,
    guide:
      'Send one statement a call. Each call has a new connection, so nothing carries over: no transaction, ' +
      'setting or temporary table. A write takes effect at once and cannot be rewound.',
    input: z.strictObject({
      connection_id: z.string().min(1).max(100).describe('The id of a connection that the host registered'),
      query: statementSchema.describe("One statement, in that database's dialect"),
    }),
    output: queryResultSchema,
    sideEffect: 'external',
    timeoutMs: limits.timeoutMs,
    plan({ connection_id: database, query }) {
      const connection = connections.get(database);
      if (!connection) {
        throw new CountersignError(
          'unknown-connection',
          `There is no connection named ${database}. ${offered}`,
        );
      }
      const { writable } = connection;
      if (writable) assertNoTransaction(query);
      return {
        summary: writable
          ? say('database.write', 'Run a statement that may change {database}', { database })
          : say('database.read', 'Query {database}', { database }),
        effects: [
          // The access is in the name, so a rule that was made for reading lapses if the host allows writing.
          writable
            ? { kind: 'custom', name: `write:${database}`, sideEffect: 'irreversible' }
            : { kind: 'custom', name: `query:${database}`, sideEffect: 'external' },
        ],
        preview: { kind: 'sql', query, database, writable },
        boundTo: sha256(`${writable} ${placeOf(connection)}`),
        work: connection,
      };
    },
    execute: async ({ input, plan, signal }) =>
      queryOutput(await pool.run({ ...limits, ...plan.work, sql: input.query }, signal)),
  });
}

/** Which database it is, without the credentials: a digest is public, and a password could be guessed from it. */
function placeOf({ kind, target }: Connection): string {
  if (kind === 'sqlite') return target;
  const { host, pathname } = new URL(target);
  return host + pathname;
}
