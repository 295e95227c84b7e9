import { headBytes, maxTextBytes } from '../truncate.ts';

/** Leaves room for the remarks that follow the lines. */
export const pageBytes = maxTextBytes - 1000;

const lf = 0x0a;

/** Collects numbered lines from a text that arrives in pieces, and holds no more than it will show. */
export class Page {
  readonly lines: string[] = [];
  /** The number of the line that is arriving. */
  line = 1;
  /** More text follows the page. */
  full = false;
  /** The only line was too long to show whole. */
  cut = false;
  readonly #first: number;
  readonly #limit: number;
  #room = pageBytes;
  #pending = '';
  #inLine = false;
  /** So far a character has been a byte, and no line has had to be measured. */
  #ascii = true;

  constructor(first: number, limit: number) {
    this.#first = first;
    this.#limit = limit;
  }

  add(piece: string): void {
    this.#ascii &&= Buffer.byteLength(piece) === piece.length;
    for (let start = 0; start < piece.length; ) {
      const end = piece.indexOf('\n', start);
      this.full ||= this.lines.length === this.#limit;
      const wanted = !this.full && this.line >= this.#first;
      if (wanted) this.#pending += piece.slice(start, end < 0 ? undefined : end);
      if (wanted && (end >= 0 || this.#pending.length > this.#room)) this.#take();
      this.#inLine = end < 0;
      if (end < 0) return;
      this.line++;
      start = end + 1;
    }
  }

  /** Passes over bytes that end before the page begins, without decoding them. Says whether it did. */
  skip(bytes: Buffer): boolean {
    let line = this.line;
    for (let at = bytes.indexOf(lf); at >= 0 && line < this.#first; at = bytes.indexOf(lf, at + 1)) line++;
    if (line >= this.#first) return false;
    this.line = line;
    this.#inLine = bytes.at(-1) !== lf;
    return true;
  }

  /** Takes a last line that has no ending, and gives the number of lines in the text. */
  end(): number {
    if (this.#inLine) this.add('\n');
    return this.line - 1;
  }

  #take(): void {
    const text = `${this.line}\t${this.#pending.endsWith('\r') ? this.#pending.slice(0, -1) : this.#pending}`;
    this.#pending = '';
    const size = (this.#ascii ? text.length : Buffer.byteLength(text)) + 1;
    this.full = size > this.#room;
    this.cut = this.full && this.lines.length === 0;
    if (this.cut) this.lines.push(headBytes(text, this.#room));
    else if (!this.full) this.lines.push(text);
    this.#room -= size;
  }
}
