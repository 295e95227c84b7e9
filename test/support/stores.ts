import { postgres } from '@countersign/runtime/postgres';
import pg from 'pg';
import { afterAll } from 'vitest';
import { type PostgresServer, startPostgres } from './postgres.ts';

/** Each store, for `describe.each`. `create` gives an empty one; `url` is how another process reaches it. */
export function eachStore() {
  let server: Promise<PostgresServer> | undefined;
  let databases = 0;
  afterAll(async () => (await server)?.stop());

  async function create() {
    server ??= startPostgres();
    const { url: adminUrl, restart } = await server;
    const name = `store${++databases}`;
    const admin = new pg.Client(adminUrl);
    await admin.connect();
    await admin.query(`CREATE DATABASE ${name}`);
    await admin.end();
    const url = adminUrl.replace(/postgres$/, name);
    return { url, restart, store: postgres(url) };
  }
  return [
    { name: 'SQLite', create: async () => ({ url: undefined, restart: undefined, store: undefined }) },
    { name: 'PostgreSQL', create },
  ];
}
