import { appendFileSync, closeSync, openSync, readSync } from 'node:fs';
import { collapseFrames } from './terminal-text.ts';

export const pageLines = 2000;
const pageBytes = 50_000;
/** A longer line counts as several, so that every part of it can be paged to. */
const longestLine = 4000;
const blockLength = 32_768;
/** Enough for the last page. Each one more survives collections, and makes V8 grow its heap under a flood. */
const blocksInMemory = 2;
const maxFileBytes = 16 * 2 ** 20;

/** Lines `first` to `next - 1`. */
interface Block {
  first: number;
  next: number;
  text(): string;
}

export interface Page {
  text: string;
  /** The numbers of its first line and of the line after its last, counted from 1. */
  first: number;
  next: number;
  totalLines: number;
}

function endOfLine(text: string, start: number): number {
  const limit = Math.min(start + longestLine, text.length);
  for (let at = start; at < limit; at++) if (text.charCodeAt(at) === 10) return at + 1;
  const splitsPair = (text.charCodeAt(limit - 1) & 0xfc00) === 0xd800 && limit < text.length;
  return splitsPair ? limit + 1 : limit;
}

function blockOf(text: string, first: number): Block {
  let next = first;
  for (let at = 0; at < text.length; at = endOfLine(text, at)) next++;
  return { first, next, text: () => text };
}

function linesOf(block: Block): string[] {
  const text = block.text();
  const lines: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = endOfLine(text, start);
    lines.push(text.slice(start, end));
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

function readRange(path: string, position: number, length: number): string {
  const bytes = Buffer.alloc(length);
  const file = openSync(path, 'r');
  try {
    readSync(file, bytes, { position });
  } finally {
    closeSync(file);
  }
  return bytes.toString();
}

/** A command's output by line. Its end is kept in memory and its start in a file; a middle too large is dropped. */
export class OutputLog {
  readonly #path: string;
  readonly #stored: Block[] = [];
  readonly #recent: Block[] = [];
  #fileBytes = 0;
  /** Text that is settled but does not fill a block yet. */
  #open = '';
  #openFirst = 1;
  /** The last line, while a progress bar may still draw over it. */
  #unfinished = '';

  constructor(path: string) {
    this.#path = path;
  }

  append(written: string): void {
    const text = collapseFrames(this.#unfinished + written);
    let settled = text.lastIndexOf('\n') + 1;
    if (text.length - settled > blockLength && !text.endsWith('\r')) settled = text.length;
    this.#open += text.slice(0, settled);
    this.#unfinished = text.slice(settled);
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
    return blockOf(this.#open + this.#unfinished.replace(/\r$/, ''), this.#openFirst);
  }

  #seal(): void {
    const block = blockOf(this.#open, this.#openFirst);
    this.#open = '';
    this.#openFirst = block.next;
    this.#recent.push(block);
    if (this.#recent.length > blocksInMemory) this.#store(this.#recent.shift() as Block);
  }

  #store({ first, next, text }: Block): void {
    if (this.#fileBytes >= maxFileBytes) return;
    const bytes = Buffer.from(text());
    try {
      appendFileSync(this.#path, bytes);
    } catch {
      // A full disk costs the middle of the output, which pages report as dropped, and not the command.
      this.#fileBytes = maxFileBytes;
      return;
    }
    this.#stored.push({ first, next, text: readRange.bind(null, this.#path, this.#fileBytes, bytes.length) });
    this.#fileBytes += bytes.length;
  }
}
