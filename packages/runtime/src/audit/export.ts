import type { AuditRow } from '@countersign/protocol';
import { stringify } from 'csv-stringify/sync';
import { auditColumns } from '../store/audit.ts';

export type AuditFormat = 'jsonl' | 'csv';

const columns = [...Object.keys(auditColumns), 'hash'];

/** One page of an export. Only the first page of a CSV file has the header. */
export function formatAudit(rows: AuditRow[], format: AuditFormat, firstPage: boolean): string {
  if (format === 'jsonl') return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
  const dated = rows.map((row) => ({ ...row, time: new Date(row.time).toISOString() }));
  // The BOM makes spreadsheets read it as UTF-8.
  return stringify(dated, {
    columns,
    header: firstPage,
    bom: firstPage,
    escape_formulas: true,
    quoted_string: true,
  });
}
