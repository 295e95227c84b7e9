import { tableSchema } from '@countersign/protocol';
import { z } from 'zod';
import type { SubprocessPool } from '../../subprocess/pool.ts';
import type { ToolOutput } from '../tool.ts';
import type { Connection, Limits } from './options.ts';

export const statementSchema = z
  .string()
  .max(100_000)
  .regex(/\S/, 'The statement is empty')
  .refine((text) => !text.includes('\0'), 'A statement cannot hold a NUL');

export const queryResultSchema = tableSchema.extend({
  changes: z.number().optional().describe('How many rows a write changed'),
});
export type QueryResult = z.infer<typeof queryResultSchema>;

/** One statement for one database. `target` is a path or a URL. */
export interface Query extends Pick<Connection, 'kind' | 'target' | 'writable'>, Limits {
  sql: string;
}

export type QueryPool = SubprocessPool<Query, QueryResult>;

/** Rows go to the model as JSON, in which NULL, a number and text that looks like either stay distinct. */
export function queryOutput(data: QueryResult): ToolOutput<QueryResult> {
  const { columns, rows, truncated, changes } = data;
  const count = (n: number): string => `${n} ${n === 1 ? 'row' : 'rows'}`;
  if (columns.length === 0)
    return { text: changes === undefined ? 'Done.' : `Changed ${count(changes)}.`, data };
  const advice =
    rows.length > 0
      ? 'Narrow the query, or page with LIMIT and OFFSET.'
      : 'The first row is too large: select fewer columns, or a part of each.';
  const ending = truncated ? `[Cut after ${count(rows.length)}. ${advice}]` : `(${count(rows.length)})`;
  return { text: [...[columns, ...rows].map((row) => JSON.stringify(row)), ending].join('\n'), data };
}
