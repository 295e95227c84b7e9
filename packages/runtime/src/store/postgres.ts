import { randomUUID } from 'node:crypto';
import pg from 'pg';
import type { Driver, Parameter, Sql, Watcher } from './driver.ts';

const channel = 'countersign';
const lockKey = 0x6373_676e;
const maxNoticeBytes = 7900;
const reconnectMs = 250;

const types: pg.CustomTypesConfig = {
  getTypeParser: (id, format) =>
    id === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(id, format),
};

/** A broken connection also fails its query, and that is where it is reported. */
function ignore(): void {}

/**
 * A store that several runtime processes share.
 *
 * ```ts
 * const runtime = await createRuntime({ workspace, store: postgres(process.env.DATABASE_URL) });
 * ```
 */
export function postgres(connection: string | pg.PoolConfig): () => Driver {
  return () => {
    const config: pg.PoolConfig = {
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      // A frozen process must not hold the write lock for ever.
      idle_in_transaction_session_timeout: 30_000,
      ...(typeof connection === 'string' ? { connectionString: connection } : connection),
      types,
    };
    const pool = new pg.Pool(config)
      .on('error', ignore)
      .on('connect', (client) => client.on('error', ignore));
    const sender = randomUUID();
    const statements = new Map<string, { name: string; text: string }>();
    let listener: pg.Client | undefined;
    let reconnect: NodeJS.Timeout | undefined;
    let broadcasts: Promise<unknown> = Promise.resolve();

    function statement(sql: string, values: Parameter[]): pg.QueryConfig {
      const known = statements.getOrInsertComputed(sql, () => {
        let number = 0;
        return { name: `countersign${statements.size}`, text: sql.replaceAll('?', () => `$${++number}`) };
      });
      return { ...known, values };
    }
    const on = (client: pg.Pool | pg.PoolClient): Sql => ({
      all: async (sql, ...values) => (await client.query(statement(sql, values))).rows,
      run: async (sql, ...values) => (await client.query(statement(sql, values))).rowCount ?? 0,
    });

    async function listen(watcher: Watcher): Promise<void> {
      const client = new pg.Client(config).on('error', ignore);
      listener = client;
      client.on('notification', ({ payload = '' }) => {
        if (payload.startsWith(sender)) return;
        if (payload.length === sender.length) watcher.changed();
        else watcher.received(payload.slice(sender.length));
      });
      client.once('end', () => {
        if (listener === client) reconnect = setTimeout(() => listen(watcher).catch(ignore), reconnectMs);
      });
      await client.connect();
      await client.query(`LISTEN ${channel}`);
      // Notices that were sent while nobody listened are gone.
      watcher.changed();
    }

    return {
      types: { integer: 'BIGINT', bytes: 'BYTEA' },
      all: on(pool).all,
      async transaction(work) {
        const client = await pool.connect();
        try {
          await client.query(
            `BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(${lockKey})`,
          );
          const value = await work(on(client));
          await client.query(`NOTIFY ${channel}, '${sender}'; COMMIT`);
          client.release();
          return value;
        } catch (error) {
          // Dropping the connection rolls back, whatever state it is in.
          client.release(true);
          throw error;
        }
      },
      watch: listen,
      broadcast(message) {
        if (Buffer.byteLength(message) > maxNoticeBytes) return;
        broadcasts = broadcasts
          .then(() => pool.query('SELECT pg_notify($1, $2)', [channel, sender + message]))
          .catch(ignore);
      },
      async close() {
        const client = listener;
        listener = undefined;
        clearTimeout(reconnect);
        await broadcasts;
        await Promise.all([client?.end(), pool.end()]);
      },
    };
  };
}
