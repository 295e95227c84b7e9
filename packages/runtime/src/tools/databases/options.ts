import { resolve } from 'node:path';
import { z } from 'zod';

const shared = {
  description: z.string().max(1000).optional().describe('Tells the model what the database holds'),
  writable: z.boolean().default(false).describe('Lets statements change the database'),
};

const sqliteSchema = z
  .strictObject({ path: z.string().min(1).describe('A SQLite file'), ...shared })
  .transform(({ path, ...rest }) => ({ ...rest, kind: 'sqlite' as const, target: resolve(path) }));

const serverSchema = z
  .strictObject({
    url: z.url({ protocol: /^(postgres|postgresql|mysql)$/ }).describe('A postgres:// or mysql:// URL'),
    ...shared,
  })
  .transform(({ url, ...rest }) => ({
    ...rest,
    kind: /^mysql/i.test(url) ? ('mysql' as const) : ('postgres' as const),
    target: url,
  }));

const connectionSchema = z.union([sqliteSchema, serverSchema], {
  error:
    'Expected { path } for SQLite, or { url } with postgres:// or mysql://, and optionally writable and description',
});
export type Connection = z.output<typeof connectionSchema>;

export const databaseOptionsSchema = z.object({
  connections: z
    .record(z.string().regex(/^[\w.-]{1,100}$/), connectionSchema)
    .default({})
    .describe('The databases of `query_database`, by the id that the model uses'),
  sql: z
    .strictObject({
      maxRows: z.int().positive().max(10_000).default(500).describe('The most rows that a statement gives'),
      timeoutMs: z.int().positive().max(3_600_000).default(15_000).describe('The deadline of a statement'),
    })
    .prefault({}),
});

export type DatabaseOptions = z.output<typeof databaseOptionsSchema>;
export type Limits = z.output<typeof databaseOptionsSchema>['sql'];
