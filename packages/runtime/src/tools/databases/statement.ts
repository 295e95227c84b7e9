import { CountersignError } from '../../countersign-error.ts';

/**
 * White space, and the comments that all three dialects end at the same place. A nested comment (PostgreSQL),
 * one that is executed (MySQL) and a line that ends in a lone CR are left standing, so they are refused.
 */
const filler = /^(?:[\s(;]|--[^\r\n]*(?:\r?\n|$)|\/\*(?!M?!)(?:(?!\/\*|\*\/)[\s\S])*\*\/)*/;

/** MariaDB's `BEGIN NOT ATOMIC` is one whole statement. */
const transactionControl =
  /^(begin(?!\s+not\b)|start\s+transaction|commit|end|rollback|abort|savepoint|release|set\s+autocommit)\b/i;
const readingWords = ['select', 'with', 'values', 'table', 'show', 'explain', 'describe', 'desc'];

export function withoutLeadingFiller(sql: string): string {
  return sql.replace(filler, '');
}

/** A BEGIN that succeeded would let a model try out a DELETE, in the belief that it can roll it back. */
export function assertNoTransaction(sql: string): void {
  if (!transactionControl.test(withoutLeadingFiller(sql))) return;
  throw new CountersignError(
    'no-transactions',
    'There are no transactions: each statement has a connection of its own, commits at once and cannot be rolled back.',
  );
}

/**
 * A server's read-only transaction guards its tables, but lets `COPY TO PROGRAM`, `SET GLOBAL` and the like
 * through. So on top of it, only statements that ask for rows are sent.
 */
export function assertReads(sql: string): void {
  const word = /^\w*/.exec(withoutLeadingFiller(sql))?.[0].toLowerCase() ?? '';
  if (!readingWords.includes(word)) {
    throw readOnlyError(`Start the statement with one of: ${readingWords.join(', ').toUpperCase()}.`);
  }
}

export function readOnlyError(advice: string): CountersignError {
  return new CountersignError('read-only', `This database may only be read. ${advice}`);
}
