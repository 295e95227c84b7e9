import { appendFileSync, closeSync, openSync, readSync } from 'node:fs';
import { collapseFrames } from './terminal-text.ts';

export const pageLines = 2000;
const pageBytes = 50_000;
/** A longer line counts as several, so that every part of it can be paged to. */
const longestLine = 4000;
const blockLength = 32_768;
/** Enough for the last page. */
const blocksInMemory = 2;
const maxFileBytes = 16 * 2 ** 20;
const lf = 0x0a;
const cr = 0x0d;

/** Lines `first` to `next - 1`. */
interface Block {
  first: number;
  next: number;
  bytes(): Buffer;
}

export interface Page {
  text: string;
  /** The numbers of its first line and of the line after its last, counted from 1. */
  first: number;
  next: number;
  totalLines: number;
}

const joined = (start: Buffer, end: Buffer): Buffer =>
  start.length === 0 ? end : Buffer.concat([start, end]);

function endOfLine(bytes: Buffer, start: number): number {
  let end = Math.min(start + longestLine, bytes.length);
  for (let at = start; at < end; at++) if (bytes[at] === lf) return at + 1;
  // It takes in the rest of a character.
  while (((bytes[end] ?? 0) & 0xc0) === 0x80) end++;
  return end;
}

function blockOf(bytes: Buffer, first: number): Block {
  let next = first;
  for (let at = 0; at < bytes.length; at = endOfLine(bytes, at)) next++;
  return { first, next, bytes: () => bytes };
}

function linesOf(block: Block): string[] {
  const bytes = block.bytes();
  const lines: string[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = endOfLine(bytes, start);
    lines.push(bytes.toString('utf8', start, end));
  }
  return lines;
}

/** Takes lines for as long as they fit on a page. */
function fill(lines: Iterable<string>, limit: number): string[] {
  const taken: string[] = [];
  let bytes = 0;
  for (const line of lines) {
    bytes += Buffer.byteLength(line);
    if (bytes > pageBytes || taken.length === limit) break;
    taken.push(line);
  }
  return taken;
}

function readRange(path: string, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  const file = openSync(path, 'r');
  try {
    readSync(file, bytes, { position });
  } finally {
    closeSync(file);
  }
  return bytes;
}

/** A command's output by line. Its end is kept in memory and its start in a file; a middle too large is dropped. */
export class OutputLog {
  readonly #path: string;
  readonly #stored: Block[] = [];
  readonly #recent: Block[] = [];
  #fileBytes = 0;
  /** Text that is settled but does not fill a block yet. */
  #open: Buffer = Buffer.alloc(0);
  #openFirst = 1;
  /** The last line, while a progress bar may still draw over it. */
  #unfinished: Buffer = Buffer.alloc(0);

  constructor(path: string) {
    this.#path = path;
  }

  /** Takes well-formed UTF-8. */
  append(written: Buffer): void {
    const bytes = collapseFrames(joined(this.#unfinished, written));
    let settled = bytes.lastIndexOf(lf) + 1;
    if (bytes.length - settled > blockLength && bytes.at(-1) !== cr) settled = bytes.length;
    this.#open = joined(this.#open, bytes.subarray(0, settled));
    this.#unfinished = bytes.subarray(settled);
    if (this.#open.length >= blockLength) this.#seal();
  }

  /** A page from a line on. It ends before dropped lines; asked for one of those, it starts after them. */
  page(offset: number, limit = pageLines): Page {
    const open = this.#openBlock();
    const blocks = [...this.#stored, ...this.#recent, open].filter((block) => block.next > offset);
    const first = Math.max(offset, blocks[0]?.first ?? 0);
    const lines = fill(
      blocks
        .values()
        .take(blocks.findIndex((block, index) => block.next !== blocks[index + 1]?.first) + 1)
        .flatMap((block) => linesOf(block).slice(Math.max(0, first - block.first))),
      limit,
    );
    return { text: lines.join(''), first, next: first + lines.length, totalLines: open.next - 1 };
  }

  lastPage(limit = pageLines): Page {
    const open = this.#openBlock();
    const newestFirst = [...this.#recent, open].reverse().values();
    const lines = fill(
      newestFirst.flatMap((block) => linesOf(block).reverse()),
      limit,
    ).reverse();
    return {
      text: lines.join(''),
      first: open.next - lines.length,
      next: open.next,
      totalLines: open.next - 1,
    };
  }

  #openBlock(): Block {
    const last = this.#unfinished;
    return blockOf(joined(this.#open, last.at(-1) === cr ? last.subarray(0, -1) : last), this.#openFirst);
  }

  #seal(): void {
    const block = blockOf(this.#open, this.#openFirst);
    this.#open = Buffer.alloc(0);
    this.#openFirst = block.next;
    this.#recent.push(block);
    if (this.#recent.length > blocksInMemory) this.#store(this.#recent.shift() as Block);
  }

  #store(block: Block): void {
    if (this.#fileBytes >= maxFileBytes) return;
    const bytes = block.bytes();
    try {
      appendFileSync(this.#path, bytes);
    } catch {
      // A full disk costs the middle of the output, which pages report as dropped, and not the command.
      this.#fileBytes = maxFileBytes;
      return;
    }
    this.#stored.push({ ...block, bytes: readRange.bind(null, this.#path, this.#fileBytes, bytes.length) });
    this.#fileBytes += bytes.length;
  }
}
