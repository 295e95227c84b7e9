import type { StateStack } from 'shiki/textmate';

/** Where a tokeniser stands between two lines. Null is the start of a file. */
export type GrammarState = StateStack | null;

/** Colours one line, given the state that the line above left. `colours` is that of a `DiffRow`. */
export type Grammar = (text: string, state: GrammarState) => { colours: number[]; state: GrammarState };

/** Where grammars come from. */
export interface Highlighter {
  /** The grammar for a file's name: a promise while it is loading, and undefined for plain text. */
  grammarFor(path: string): Grammar | Promise<Grammar | undefined> | undefined;
  /** Runs a slice of colouring. It may throw to cut short a pattern that would backtrack without end. */
  guard?(work: () => void): void;
}
