import type { DiffRow } from '@countersign/protocol';
import type { Comparison } from './comparison.ts';
import type { Edit } from './edits.ts';
import { endingOf, textAt } from './line.ts';
import { markWords, type WordMarks } from './word-marks.ts';

export type Side = 'before' | 'after';

/** In an edit with more possible pairs than this, lines are paired in order. */
const mostCandidates = 400;

/** The fine detail of one edit: which line became which, the words that changed, the endings to show. */
export class EditDetail {
  readonly #comparison: Comparison;
  readonly #partners = { before: new Map<number, number>(), after: new Map<number, number>() };
  readonly #marks = new Map<number, WordMarks | undefined>();
  readonly #showsEndings: boolean;

  constructor(comparison: Comparison, edit: Edit) {
    this.#comparison = comparison;
    for (const [oldAt, newAt] of pairLines(comparison, edit)) {
      this.#partners.before.set(oldAt, newAt);
      this.#partners.after.set(newAt, oldAt);
    }
    const { before, after } = comparison;
    const withLineAbove = before.slice(Math.max(0, edit.oldFrom - 1), Math.max(1, edit.oldTo));
    const endings = new Set(withLineAbove.concat(after.slice(edit.newFrom, edit.newTo)).map(endingOf));
    // Most programs take a lone CR for a part of its line, so it is never left to pass for a line break.
    this.#showsEndings = endings.has('cr') || (endings.has('lf') && endings.has('crlf'));
  }

  marks(side: Side, at: number): number[] | undefined {
    const partner = this.#partners[side].get(at);
    if (partner === undefined) return undefined;
    const [oldAt, newAt] = side === 'before' ? [at, partner] : [partner, at];
    if (!this.#marks.has(oldAt)) {
      const { before, after } = this.#comparison;
      this.#marks.set(oldAt, markWords(textAt(before, oldAt), textAt(after, newAt)));
    }
    return this.#marks.get(oldAt)?.[side];
  }

  ending(side: Side, at: number): DiffRow['ending'] {
    const ending = endingOf(this.#comparison[side][at] as string);
    return ending === 'none' || this.#showsEndings ? ending : undefined;
  }
}

/** Pairs each line of the shorter side with the most alike line of the longer side that keeps the order. */
function pairLines({ before, after }: Comparison, edit: Edit): [oldAt: number, newAt: number][] {
  const removed = edit.oldTo - edit.oldFrom;
  const added = edit.newTo - edit.newFrom;
  const spare = removed * added > mostCandidates ? 0 : Math.abs(removed - added);
  const pairs: [number, number][] = [];
  for (let index = 0, skipped = 0; index < Math.min(removed, added); index++) {
    const pairAfter = (skip: number): [number, number] => [
      edit.oldFrom + index + (removed > added ? skip : 0),
      edit.newFrom + index + (added > removed ? skip : 0),
    ];
    const score = (skip: number): number => {
      const [oldAt, newAt] = pairAfter(skip);
      return sharedEnds(textAt(before, oldAt).trim(), textAt(after, newAt).trim());
    };
    for (let skip = skipped + 1; skip <= spare; skip++) if (score(skip) > score(skipped)) skipped = skip;
    pairs.push(pairAfter(skipped));
  }
  return pairs;
}

function sharedEnds(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let start = 0;
  while (start < most && a[start] === b[start]) start++;
  let end = 0;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return start + end;
}
