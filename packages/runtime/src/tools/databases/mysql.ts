import type { Connection, ConnectionOptions, FieldPacket, ResultSetHeader } from 'mysql2';
import { connectionError, loadDriver, onStop, serverGraceMs } from './driver.ts';
import type { Query, QueryResult } from './query.ts';
import { RowCollector } from './row-collector.ts';
import { assertReads, readOnlyError } from './statement.ts';

const settings: ConnectionOptions = {
  // As flags, these win over anything that the URL says.
  flags: ['-MULTI_STATEMENTS', '-LOCAL_FILES'],
  rowsAsArray: true,
  supportBigNumbers: true,
  dateStrings: true,
  jsonStrings: true,
  typeCast: (field, next) => (['GEOMETRY', 'VECTOR'].includes(field.type) ? field.buffer() : next()),
};

export async function queryMysql({ target, sql, writable, maxRows, timeoutMs }: Query): Promise<QueryResult> {
  if (!writable) {
    assertReads(sql);
    // A read-only transaction lets a SELECT write a file on the server.
    if (/into[\s\S]*(outfile|dumpfile)/i.test(sql))
      throw readOnlyError('Leave out INTO OUTFILE and INTO DUMPFILE.');
  }
  const { default: mysql } = await loadDriver('mysql2', () => import('mysql2'));

  async function connect(): Promise<Connection> {
    try {
      // The statement that is under way gets the error too.
      const connection = mysql.createConnection({ ...settings, uri: target }).on('error', () => {});
      await connection.promise().connect();
      return connection;
    } catch (error) {
      throw connectionError(error);
    }
  }

  const connection = await connect();
  try {
    const session = connection.promise();
    // The session's setting also stops statements that commit by themselves, which a transaction's does not.
    await session.query(writable ? 'set autocommit = 1' : 'set session transaction read only');
    // In a versioned comment, because MariaDB has no such variable.
    await session.query(`/*!50708 set max_execution_time = ${timeoutMs + serverGraceMs} */`);
    using _ = onStop(async () => (await connect()).promise().query('kill query ?', [connection.threadId]));
    return await collect(connection, sql, writable, new RowCollector(maxRows));
  } finally {
    hangUp(connection);
  }
}

function collect(
  connection: Connection,
  sql: string,
  writable: boolean,
  rows: RowCollector,
): Promise<QueryResult> {
  let columns: string[] = [];
  let changes: number | undefined;
  // A procedure may give several results. The first is shown.
  let results = 0;
  return new Promise((resolve, reject) => {
    const finish = (): void => resolve({ ...rows.table(columns), changes });
    connection.on('error', reject);
    connection
      .query(sql)
      .on('fields', (fields?: FieldPacket[]) => {
        if (++results === 1) columns = fields?.map(({ name }) => name) ?? [];
      })
      .on('result', (row: unknown) => {
        if (results > 1) return;
        if (!Array.isArray(row)) changes = (row as ResultSetHeader).affectedRows;
        // A write must run to its end, even if nobody reads the rows that it returns.
        else if (!rows.add(row) && !writable) finish();
      })
      .on('error', reject)
      .on('end', finish);
  });
}

/** `destroy` only closes our half of the socket, and would go on reading the rows that were left out. */
function hangUp(connection: Connection): void {
  connection.destroy();
  (connection as Connection & { stream: { destroy(): void } }).stream.destroy();
}
