import { CountersignError } from '../../../countersign-error.ts';
import { withoutEnding } from '../../../workspace/line-endings.ts';

export interface PatchLine {
  sign: ' ' | '-' | '+';
  /** With its ending, unless the patch says that it has none. */
  text: string;
}

export interface PatchHunk {
  lines: PatchLine[];
  /** How many lines of the old file stand before it, by its header. A hint. */
  start?: number;
  /** Lines that it comes after, in this order, such as the head of its class and of its method. */
  anchors: string[];
  atEnd?: boolean;
}

/** What a patch says of one file. Null means that there is no file. */
export interface FilePatch {
  oldPath: string | null;
  newPath: string | null;
  /** What two different paths mean. With `either`, they are two names that a diff program saw for one file. */
  relation?: 'rename' | 'copy' | 'either';
  executable?: boolean;
  hunks: PatchHunk[];
}

/** The lines of a patch, read from first to last. */
export class PatchReader {
  readonly #lines: string[];
  #index = 0;

  constructor(lines: string[]) {
    this.#lines = lines;
  }

  get done(): boolean {
    return this.#index >= this.#lines.length;
  }

  peek(ahead = 0): string {
    return this.#lines[this.#index + ahead] ?? '';
  }

  take(): string {
    return this.#lines[this.#index++] ?? '';
  }

  /** Takes the next line if it matches, and gives what the pattern captured. */
  match(pattern: RegExp): string[] | undefined {
    const found = this.done ? null : pattern.exec(this.peek());
    if (found) this.#index++;
    return found?.slice(1);
  }

  /** The body of a hunk: every line up to one that cannot belong to it, whatever its header counted. */
  body(ends: () => boolean = () => false): PatchLine[] {
    const lines: PatchLine[] = [];
    let blanks = 0;
    while (!this.done && /^(?:[ +\\-]|\r?$)/.test(this.peek()) && !ends()) {
      const line = this.take();
      // Editors and models drop the space of an empty context line. At the end of a hunk, a blank is only a gap.
      if (line === '' || line === '\r') {
        blanks++;
        continue;
      }
      for (; blanks > 0; blanks--) lines.push({ sign: ' ', text: '\n' });
      const last = lines.at(-1);
      if (!line.startsWith('\\'))
        lines.push({ sign: line[0] as PatchLine['sign'], text: `${line.slice(1)}\n` });
      else if (last && line.startsWith('\\ ')) last.text = last.text.replace(/\n$/, '');
      else throw this.error('A line of a hunk starts with a space, - or +.', -1);
    }
    return lines;
  }

  error(advice: string, ahead = 0): CountersignError {
    const place =
      this.done && ahead === 0 ? 'its end' : `line ${this.#index + ahead + 1} (${quote(this.peek(ahead))})`;
    return badPatch(`The patch cannot be read at ${place}. ${advice}`);
  }
}

export function quote(line: string): string {
  return JSON.stringify(withoutEnding(line).slice(0, 200));
}

export function badPatch(message: string): CountersignError {
  return new CountersignError('bad-patch', `${message} Nothing was changed.`);
}
