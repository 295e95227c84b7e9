import { join } from 'node:path';
import { formatOf, isLegacy } from '../../workspace/encoding.ts';
import { endsLinesInCr } from '../../workspace/line-endings.ts';
import { maxFileBytes, readBytes, statOf } from '../../workspace/read-state.ts';
import { type Haystack, ripgrep } from '../../workspace/ripgrep.ts';
import { decodeText } from '../../workspace/text.ts';
import { type Hit, hits, notUtf8, windowBytes } from './hits.ts';

/** Enough to spare most processes, and few enough that a search which has its matches stops early. */
const batchBytes = 2 ** 20;

interface Copy {
  path: string;
  text: string;
  /** How many lines the copies before it have. */
  after: number;
}

/**
 * ripgrep compares bytes, takes lines that end in a lone CR for one line, and gives offsets in UTF-16 that are not
 * those of the file. Such files are searched as copies in UTF-8 with LFs, many in one run.
 */
export class PlainCopies {
  readonly #args: string[];
  readonly #haystack: Haystack;
  #copies: Copy[] = [];
  #lines = 0;
  #size = 0;
  /** Hits in files that are too large to copy. */
  #direct: Hit[] = [];

  constructor(args: string[], haystack: Haystack) {
    this.#args = args;
    this.#haystack = haystack;
  }

  get full(): boolean {
    return this.#size >= batchBytes;
  }

  /** Says whether the file needed a copy. */
  async add(path: string): Promise<boolean> {
    const realPath = join(this.#haystack.cwd, path);
    const stats = statOf(realPath);
    if (!stats?.isFile()) return false;
    if (stats.size > maxFileBytes) return this.#searchLarge(path);
    const decoded = decodeText(await readBytes(realPath, stats));
    if (!decoded) return false;
    const inCr = endsLinesInCr(decoded.text);
    if (decoded.encoding === 'utf-8' && !inCr) return false;
    const lines = inCr ? decoded.text.replaceAll('\r', '\n') : decoded.text;
    const text = lines.endsWith('\n') ? lines : `${lines}\n`;
    this.#copies.push({ path, text, after: this.#lines });
    this.#lines += text.split('\n').length - 1;
    this.#size += text.length;
    return true;
  }

  /** ripgrep decodes a file itself once it is told the encoding, but then its offsets lead nowhere. */
  async #searchLarge(file: string): Promise<boolean> {
    const haystack = { ...this.#haystack, file };
    const some = [
      '--no-filename',
      '--max-count=100',
      `--max-columns=${windowBytes}`,
      '--max-columns-preview',
    ];
    const sample = await Array.fromAsync(ripgrep([...notUtf8, ...some], haystack, '\n'));
    const encoding = formatOf(Buffer.concat(sample))?.encoding;
    if (!encoding || !isLegacy(encoding)) return false;
    for await (const hit of hits([...this.#args, `--encoding=${encoding}`], haystack)) this.#direct.push(hit);
    return true;
  }

  /** Searches the copies so far, and forgets them. Gives each line with the text around a match far into it. */
  async search(): Promise<[Hit, Buffer?][]> {
    const copies = this.#copies;
    const found = this.#direct.splice(0).map((hit): [Hit, Buffer?] => [hit]);
    if (copies.length === 0) return found;
    [this.#copies, this.#lines, this.#size] = [[], 0, 0];
    const input = Buffer.from(copies.map(({ text }) => text).join(''));
    for await (const hit of hits(this.#args, { ...this.#haystack, input })) {
      const { path = '', after = 0 } = copies.findLast((copy) => copy.after < hit.line) ?? {};
      const { windowAt: at } = hit;
      const window = at === undefined ? undefined : input.subarray(at, at + windowBytes);
      found.push([{ ...hit, path, line: hit.line - after }, window]);
    }
    // The context of a match at the edge of one file runs on into the next.
    const matching = new Set(found.flatMap(([{ path, context }]) => (context ? [] : path)));
    return found.filter(([{ path }]) => matching.has(path));
  }
}
