import type { Table } from '@countersign/protocol';
import { maxTextBytes } from '../truncate.ts';

const maxCellLength = 10_000;

/** Leaves room for the column names. */
const maxRowsBytes = maxTextBytes * 0.9;

/** Keeps the first rows of a result as JSON values, up to a count and a size. */
export class RowCollector {
  readonly #maxRows: number;
  readonly #rows: unknown[][] = [];
  #bytes = 0;
  #full = false;

  constructor(maxRows: number) {
    this.#maxRows = maxRows;
  }

  /** False once rows are being left out. */
  add(values: unknown[]): boolean {
    if (this.#full) return false;
    const row = values.map(cellOf);
    this.#bytes += Buffer.byteLength(JSON.stringify(row)) + 1;
    this.#full = this.#rows.length === this.#maxRows || this.#bytes > maxRowsBytes;
    if (!this.#full) this.#rows.push(row);
    return !this.#full;
  }

  table(columns: string[]): Table {
    return { columns, rows: this.#rows, truncated: this.#full };
  }
}

/** What JSON has no exact form for becomes text: a large integer, an infinity, a blob. */
function cellOf(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (value instanceof Uint8Array) {
    const head = Buffer.from(value.subarray(0, maxCellLength / 2));
    return `x'${head.toString('hex')}'${rest(value.length - head.length, 'bytes')}`;
  }
  if (typeof value !== 'string') return value;
  return value.slice(0, maxCellLength).toWellFormed() + rest(value.length - maxCellLength, 'characters');
}

function rest(count: number, unit: string): string {
  return count > 0 ? ` [${count} more ${unit}]` : '';
}
