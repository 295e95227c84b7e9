import { existsSync } from 'node:fs';
import { type AuditFilter, type AuditPage, type AuditRow, auditFilterSchema } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import { parse } from '../parse.ts';
import { type AuditCheck, listAudit, verifyAudit } from '../store/audit.ts';
import type { Reader } from '../store/driver.ts';
import { defaultDataDir, openStore, type StoreOptions, sqlitePath } from '../store/open-store.ts';
import { type AuditFormat, formatAudit } from './export.ts';

const pageRows = 1000;

/** Reads the audit rows of every session. Nothing can change them. */
export class AuditLog {
  readonly #store: Reader;

  constructor(store: Reader) {
    this.#store = store;
  }

  /** A page of rows, newest first. */
  async list(filter: AuditFilter = {}): Promise<AuditPage> {
    return listAudit(this.#store, parse(auditFilterSchema, filter, 'invalid-filter', 'The filter'));
  }

  /** Every matching row, newest first, a page at a time. Here `limit` bounds them all together. */
  async *pages({
    limit = Number.POSITIVE_INFINITY,
    ...filter
  }: AuditFilter = {}): AsyncGenerator<AuditRow[]> {
    let { before } = filter;
    let left = limit;
    do {
      const { rows, next } = await this.list({ ...filter, before, limit: Math.min(left, pageRows) });
      yield rows;
      left -= rows.length;
      before = next;
    } while (before !== undefined && left > 0);
  }

  /** The same rows, as pieces of one file. */
  async *export(format: AuditFormat, filter: AuditFilter = {}): AsyncGenerator<string> {
    let first = true;
    for await (const rows of this.pages(filter)) {
      yield formatAudit(rows, format, first);
      first = false;
    }
  }

  verify(): Promise<AuditCheck> {
    return verifyAudit(this.#store);
  }
}

/** Opens the audit log without a runtime, so that no call is carried on or recovered. */
export async function openAuditLog(
  options: StoreOptions = {},
): Promise<AuditLog & { close(): Promise<void> }> {
  const dataDir = options.dataDir ?? defaultDataDir();
  if (!options.store && !existsSync(sqlitePath(dataDir))) {
    throw new CountersignError('not-found', `${dataDir} holds no Countersign data.`);
  }
  const store = await openStore(options);
  return Object.assign(new AuditLog(store), { close: () => store.close() });
}
