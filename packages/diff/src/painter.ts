import type { Grammar, GrammarState } from './grammar.ts';
import { longLine, textAt } from './line.ts';
import { indentOf } from './word-marks.ts';

/** A line at most this far below a known state is coloured from that state, which is exact. */
const reach = 60;
/** How far up to look for the lines that enclose another. */
const horizon = 3000;

/**
 * Colours single lines of one text. A grammar's state depends on all the lines above, which would take
 * seconds deep in a large file. There it reads only the block around the line, and the lines that open
 * the blocks around that.
 */
export class Painter {
  readonly #lines: string[];
  readonly #grammar: Grammar;
  /** Of the lines painted so far. */
  readonly colours = new Map<number, number[]>();
  /** The state at the start of a line. */
  readonly #states = new Map<number, GrammarState>([[0, null]]);

  constructor(lines: string[], grammar: Grammar) {
    this.#lines = lines;
    this.#grammar = grammar;
  }

  /** Colours a line, unless the deadline, a `performance.now()` time, comes first. What was done by then is kept. */
  paint(line: number, deadline: number): void {
    if (this.colours.has(line) || performance.now() > deadline) return;
    for (let at = this.#start(line); at <= line; at++) {
      const { colours, state } = this.#read(at, this.#states.get(at) ?? null);
      this.colours.set(at, colours);
      this.#states.set(at + 1, state);
      if (performance.now() > deadline) return;
    }
  }

  /** Starts a line from the state that another text has at the same place, to save reading up to it twice. */
  borrowState(at: number, other: Painter, otherAt: number): void {
    const state = other.#states.get(otherAt);
    if (state !== undefined && !this.#states.has(at)) this.#states.set(at, state);
  }

  #read(at: number, state: GrammarState): ReturnType<Grammar> {
    const text = textAt(this.#lines, at);
    return text.length > longLine ? { colours: [], state } : this.#grammar(text, state);
  }

  /** A line at or above this one whose state is known, or has now been guessed. */
  #start(at: number): number {
    for (let above = at; above >= at - reach; above--) if (this.#states.has(above)) return above;
    const openers = this.#openers(at);
    const nearest = openers.at(-1);
    const start = nearest !== undefined && at - nearest <= reach ? nearest : at;
    let state: GrammarState = null;
    for (const opener of openers) if (opener < start) state = this.#read(opener, state).state;
    this.#states.set(start, state);
    return start;
  }

  /** The lines above that are each indented less than all that follows them, outermost first. */
  #openers(at: number): number[] {
    const openers: number[] = [];
    const own = textAt(this.#lines, at);
    // A blank line has no depth of its own, and a closing bracket belongs to the block that it ends.
    let depth = own.trim() === '' ? Infinity : indentOf(own) + (/^\s*[)\]}]/.test(own) ? 1 : 0);
    for (let above = at - 1; above >= Math.max(0, at - horizon) && depth > 0; above--) {
      const line = this.#lines[above] as string;
      const indent = indentOf(line);
      if (indent === line.length || indent >= depth) continue;
      openers.push(above);
      depth = /[)\]}]/.test(line.charAt(indent)) ? indent + 1 : indent;
    }
    return openers.reverse();
  }
}
