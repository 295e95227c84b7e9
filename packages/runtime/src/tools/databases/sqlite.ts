import { statSync } from 'node:fs';
import { constants, DatabaseSync } from 'node:sqlite';
import { CountersignError } from '../../countersign-error.ts';
import type { Query, QueryResult } from './query.ts';
import { RowCollector } from './row-collector.ts';
import { authorizer } from './sqlite-authorizer.ts';
import { readOnlyError, withoutLeadingFiller } from './statement.ts';

export function querySqlite({ target, sql, writable, maxRows, timeoutMs }: Query): QueryResult {
  if (!statSync(target, { throwIfNoEntry: false })?.isFile()) {
    throw new CountersignError('not-found', 'There is no database file at that path. Check the path.');
  }
  using database = new DatabaseSync(target, { readOnly: !writable, timeout: timeoutMs, defensive: true });
  const permits = authorizer(writable);
  let refused = false;
  database.setAuthorizer((action, first, second) => {
    if (permits(action, first, second)) return constants.SQLITE_OK;
    refused = true;
    return constants.SQLITE_DENY;
  });

  try {
    return run(database, sql, writable, maxRows);
  } catch (error) {
    if (!refused) throw error;
    throw writable
      ? new CountersignError('not-permitted', 'A statement cannot reach other files or change settings.')
      : readOnlyError('Use SELECT, EXPLAIN or a PRAGMA that reads.');
  }
}

function run(database: DatabaseSync, sql: string, writable: boolean, maxRows: number): QueryResult {
  if (!withoutLeadingFiller(sql)) throw new Error('There is no statement in the query.');
  const statement = database.prepare(sql.toWellFormed());
  // SQLite compiles the first statement and says nothing of the rest.
  if (withoutLeadingFiller(sql.slice(statement.sourceSQL.length))) {
    throw new CountersignError('several-statements', 'Send one statement at a time. Nothing was run.');
  }
  statement.setReadBigInts(true);
  statement.setReturnArrays(true);
  const columns = statement.columns().map(({ name }) => name);
  const rows = new RowCollector(maxRows);
  if (writable && columns.length === 0)
    return { ...rows.table([]), changes: Number(statement.run().changes) };
  // With RETURNING, SQLite has made every change before it gives the first row.
  for (const row of statement.iterate()) if (!rows.add(row as unknown as unknown[])) break;
  return rows.table(columns);
}
