import type { Client, QueryResult as Outcome, QueryArrayConfig } from 'pg';
import { connectionError, loadDriver, onStop, serverGraceMs } from './driver.ts';
import { assertNoUnsafeFunction, beginReading } from './postgres-guard.ts';
import type { Query, QueryResult } from './query.ts';
import { RowCollector } from './row-collector.ts';
import { assertReads } from './statement.ts';

/** By type id. The rest stays as the server spells it: pg would shift dates and round numbers in JSON. */
const parsers: Record<number, (text: string) => unknown> = {
  16: (text) => text === 't',
  17: (text) => Buffer.from(text.slice(2), 'hex'),
  20: BigInt,
  21: Number,
  23: Number,
  700: Number,
  701: Number,
};
const types = { getTypeParser: (id: number): unknown => parsers[id] ?? String };

/** A SELECT and a COPY count rows too. */
const changingCommands = ['INSERT', 'UPDATE', 'DELETE', 'MERGE'];

/** The server says apart from its message which key it was, or which column may have been meant. */
function withAdvice({ message, detail, hint }: Error & { detail?: string; hint?: string }): Error {
  return new Error([message, detail, hint].filter(Boolean).join('\n'));
}

export async function queryPostgres({
  target,
  sql,
  writable,
  maxRows,
  timeoutMs,
}: Query): Promise<QueryResult> {
  if (!writable) {
    assertReads(sql);
    assertNoUnsafeFunction(sql);
  }
  const pg = await loadDriver('pg', () => import('pg'));

  async function connect(): Promise<Client> {
    try {
      // The statement that is under way gets the error too.
      const client = new pg.Client({ connectionString: target }).on('error', () => {});
      await client.connect();
      return client;
    } catch (error) {
      throw connectionError(error);
    }
  }

  const client = await connect();
  try {
    await client.query(
      `${writable ? '' : beginReading(sql)} set statement_timeout = ${timeoutMs + serverGraceMs}; set bytea_output = hex`,
    );
    const { processID } = client as Client & { processID: number };
    using _ = onStop(async () => (await connect()).query('select pg_cancel_backend($1)', [processID]));

    // The extended protocol takes one statement only, so `commit; insert` cannot leave the transaction.
    const query = new pg.Query({
      text: sql,
      rowMode: 'array',
      queryMode: 'extended',
      types,
    } as QueryArrayConfig);
    const rows = new RowCollector(maxRows);
    const { fields, rowCount, command } = await new Promise<Outcome>((resolve, reject) => {
      query.on('row', (row, result) => {
        // A write must run to its end, even if nobody reads the rows that it returns.
        if (!rows.add(row) && !writable && result) resolve(result);
      });
      client.query(query.on('end', resolve).on('error', (error) => reject(withAdvice(error))));
    });
    const table = rows.table(fields.map(({ name }) => name));
    return fields.length === 0 && rowCount !== null && changingCommands.includes(command)
      ? { ...table, changes: rowCount }
      : table;
  } finally {
    await client.end();
  }
}
